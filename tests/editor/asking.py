"""Asking the server as the page does."""

import io


def change(client, name, status=200, file=None, **body):
    sent = {"data": {"file": (io.BytesIO(file.read_bytes()), file.name)}} if file else {"json": body}
    reply = client.post(f"/api/change/{name}", **sent)
    assert reply.status_code == status, reply.json
    return reply.json


def ask_for(client, status=200, **values):
    return change(client, "options", status, values=values)


def add(client, kind, value, **more):
    """Gives its id."""
    known = {each["id"] for each in client.get("/api/state").json["placed"]}
    [new] = {each["id"] for each in change(client, "add", kind=kind, value=value, **more)["placed"]} - known
    return new


def verdict(client):
    return client.get("/api/outcome").json["verdict"]
