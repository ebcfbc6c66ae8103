"""Declared options as Click's flags."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import click
from click.core import ParameterSource

from jigsaw_fab.messages import with_option_names
from jigsaw_fab.options.declaration import Lasts, Option, declared
from jigsaw_fab.options.names import as_flag
from jigsaw_fab.options.values import Switch


class Flag(click.Option):
    def __init__(self, option: Option) -> None:
        self.group, value_type = option.group, option.type
        notes = (
            value_type.range,
            "repeatable" if value_type.repeats else "",
            option.usual and f"default: {option.usual}",
        )
        text = with_option_names(option.help, as_flag) + (f" [{'; '.join(filter(None, notes))}]" if any(notes) else "")
        if not isinstance(value_type, Switch):
            super().__init__(
                [option.flag, option.name], metavar=value_type.placeholder, multiple=value_type.repeats, help=text
            )
        elif option.default is None:
            super().__init__([f"{option.flag}/--no-{option.flag[2:]}", option.name], help=text)
        else:
            super().__init__([option.flag, option.name], is_flag=True, help=text)


class Command(click.Command):
    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """Under the headings of their groups, in the order in which those first come."""
        flags = [flag for flag in self.get_params(context) if isinstance(flag, click.Option) and not flag.hidden]
        groups = [getattr(flag, "group", "Other") for flag in flags]
        ordered = sorted(zip(groups, flags, strict=True), key=lambda entry: groups.index(entry[0]))
        for group, entries in groupby(ordered, key=lambda entry: entry[0]):
            with formatter.section(group):
                formatter.write_dl([row for _, flag in entries if (row := flag.get_help_record(context))])


def command(*records: type) -> Callable[[Callable[..., None]], Command]:
    """Makes a function a command, with a flag for each option of these records, and one to undo each that lasts."""
    options = [each for record in records for each in declared(record).values()]
    undoing = [
        click.Option([f"--no-{each.flag[2:]}", f"no_{each.name}"], is_flag=True, hidden=True)
        for each in options
        if each.lasts > Lasts.NOT and not isinstance(each.type, Switch)
    ]
    return click.command(cls=Command, params=[*map(Flag, options), *undoing])


def typed(record: type) -> dict[str, Any]:
    """The record's options that are on the command line."""
    context, values = click.get_current_context(), {}
    for name, option in declared(record).items():
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            text = context.params[name]
            values[name] = text if text == "" else option.typed(text)  # an empty flag is a slip, and is refused
        elif context.params.get(f"no_{name}"):
            values[name] = False
    return values
