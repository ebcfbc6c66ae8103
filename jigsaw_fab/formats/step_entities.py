"""The numbered lines of a STEP file (ISO 10303-21)."""

from typing import TextIO

import numpy as np

UP, ACROSS, RISE, POINT, PRODUCTS, DESIGN = range(1, 7)
HEAD = """\
ISO-10303-21;
HEADER;
FILE_DESCRIPTION(('Jigsaw pieces'),'2;1');
FILE_NAME('{name}','{time:%Y-%m-%dT%H:%M:%S}',(''),(''),'jigsaw-fab','jigsaw-fab','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN {{ 1 0 10303 214 1 1 1 1 }}'));
ENDSEC;
DATA;
#1=DIRECTION('',(0.,0.,1.));
#2=DIRECTION('',(1.,0.,0.));
#3=VECTOR('',#1,1.);
#4=CARTESIAN_POINT('',(0.,0.,0.));
#5=PRODUCT_CONTEXT('',#11,'mechanical');
#6=PRODUCT_DEFINITION_CONTEXT('part definition',#11,'design');
#7=UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE(1.E-06),#8,'distance_accuracy_value','');
#8=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));
#9=(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.));
#10=(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT());
#11=APPLICATION_CONTEXT('core data for automotive mechanical design processes');
#12=APPLICATION_PROTOCOL_DEFINITION('international standard','automotive_design',2000,#11);
"""
_LAST_IN_HEAD = 12


class Entities:
    """Writes entities, and gives each one's number."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._count = file, _LAST_IN_HEAD

    def one(self, text: str) -> int:
        self._count += 1
        self._file.write(f"#{self._count}={text};\n")
        return self._count

    def many(self, template: str, *columns: np.ndarray) -> np.ndarray:
        """One for each row of the columns, which fill the template."""
        numbers = self._count + 1 + np.arange(len(columns[0]))
        rows = zip(numbers.tolist(), *(column.tolist() for column in columns), strict=True)
        line = f"#%d={template};\n"
        self._file.write("".join([line % row for row in rows]))
        self._count += len(numbers)
        return numbers

    def points(self, points: np.ndarray, z: float) -> np.ndarray:
        return self.many(f"CARTESIAN_POINT('',(%.7f,%.7f,{float(z):f}))", points.real, points.imag)

    def directions(self, directions: np.ndarray) -> np.ndarray:
        return self.many("DIRECTION('',(%.10f,%.10f,0.))", directions.real, directions.imag)
