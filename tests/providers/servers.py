"""Loopback servers that answer as each provider's API documentation says."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.reports.samples import BASE, HEAD

TOKEN = "a-token-for-these-tests"
PATCH = "@@ -1,2 +1,2 @@\n def by_priority(items):\n-    return sorted(items)\n+    return sorted(items, key=code)\n"
NOT_FOUND = 404, {"message": "Not Found"}


@dataclass
class Note:
    id: int
    body: str
    is_ours: bool = True
    place: tuple | None = None


@dataclass
class Fault:
    method: str
    status: int = 0
    """With none, the request takes effect and its answer comes late."""
    headers: dict = field(default_factory=dict)
    takes_effect: bool = False
    times: int = 1


class Server(ThreadingHTTPServer):
    limit = 0
    bad_token = 401, {"message": "Bad credentials"}

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.notes, self.faults, self.requests = [], [], []
        self.head, self.patch, self.is_minimal = HEAD, PATCH, False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def summaries(self):
        return [note for note in self.notes if note.is_ours and not note.place]

    @property
    def on_lines(self):
        return [note for note in self.notes if note.place]

    def add(self, body, is_ours=True, place=None):
        self.notes.append(Note(max([0, *(note.id for note in self.notes)]) + 1, body, is_ours, place))
        return self.notes[-1]

    def create(self, body, place=None):
        if len(body) > self.limit:
            return 422, {"message": "Body is too long"}
        return 201, {"id": self.add(body, place=place).id}

    def change(self, method, number, body):
        note = next((note for note in self.notes if note.id == int(number)), None)
        if note is None or not note.is_ours:
            return (403, {"message": "Forbidden"}) if note else NOT_FOUND
        if method == "DELETE":
            self.notes.remove(note)
            return 204, None
        note.body = body
        return 200, {"id": note.id}

    def page(self, items, query):
        size, number = min(int(query.get("per_page", 20)), 100), int(query.get("page", 1))
        link = f'<{self.url}/more?per_page={size}&page={number + 1}>; rel="next"'
        has_link = len(items) > size * number and not self.is_minimal
        return 200, items[size * (number - 1) : size * number], {"Link": link} if has_link else {}


class GitHub(Server):
    name, limit, marker, token_variable = "github", 65_536, "github:pr:7:summary", "GITHUB_TOKEN"

    def variables(self):
        event = {"number": 7, "pull_request": {"head": {"sha": HEAD}, "base": {"sha": BASE}}}
        (self.folder / "event.json").write_text(json.dumps(event))
        files = {"GITHUB_EVENT_PATH": "event.json", "GITHUB_STEP_SUMMARY": "realdiff.md"}
        return {"GITHUB_API_URL": self.url, "GITHUB_REPOSITORY": "acme/shop", **files}

    def answer(self, method, path, query, body):
        def listed(notes):
            users = {True: {"login": "ci[bot]", "type": "Bot"}, False: {"login": "ada", "type": "User"}}
            return [
                {"id": note.id, "body": note.body, "user": users[note.is_ours]}
                | dict(zip(("path", "line"), note.place or (), strict=False))
                for note in notes
            ]

        match method, *path.removeprefix("/repos/acme/shop").split("/")[1:]:
            case "GET", "user" if not self.is_minimal:
                return 403, {"message": "Resource not accessible by integration"}
            case "GET", "pulls", "7" if not self.is_minimal:
                return 200, {"head": {"sha": self.head}}
            case "GET", "pulls", "7", "files":
                return self.page([{"filename": "a.png"}, {"filename": "shop/sorting.py", "patch": self.patch}], query)
            case "GET", kind, "7", "comments":
                return self.page(listed(note for note in self.notes if bool(note.place) == (kind == "pulls")), query)
            case "POST", "issues", "7", "comments":
                return self.create(body["body"])
            case "POST", "pulls", "7", "comments" if (body["commit_id"], body["side"]) == (HEAD, "RIGHT"):
                return self.create(body["body"], (body["path"], body["line"]))
            case "PATCH" | "DELETE", _, "comments", number:
                return self.change(method, number, body.get("body"))
        return NOT_FOUND


class Azure(Server):
    name, limit, marker, token_variable = "azuredevops", 150_000, "pr:7:summary", "SYSTEM_ACCESSTOKEN"
    bad_token = 203, b"<html>Sign in</html>"

    def variables(self):
        where = {"SYSTEM_COLLECTIONURI": f"{self.url}/acme/", "SYSTEM_TEAMPROJECT": "My Shop"}
        pull = {"BUILD_REPOSITORY_ID": "r1", "SYSTEM_PULLREQUEST_PULLREQUESTID": "7"}
        return {**where, **pull, "AGENT_TEMPDIRECTORY": str(self.folder)}

    def thread(self, note):
        comment = {"id": 1, "content": note.body, "author": {"id": "build" if note.is_ours else "ada"}}
        context = note.place and {"filePath": f"/{note.place[0]}", "rightFileStart": {"line": note.place[1]}}
        return {"id": note.id, "comments": [comment], "threadContext": context}

    def answer(self, method, path, query, body):
        if not query.get("api-version", "").startswith("7.1"):
            return 400, {"message": "No api-version was supplied"}
        match method, *path.removeprefix("/acme/My%20Shop/_apis/git/repositories/r1/pullRequests/7").split("/")[1:]:
            case "GET", "acme", "_apis", "connectionData" if not self.is_minimal:
                return 200, {"authenticatedUser": {"id": "build"}}
            case ("GET",) if not self.is_minimal:
                return 200, {"lastMergeSourceCommit": {"commitId": self.head}}
            case "GET", "threads":
                start = int(query.get("continuationToken", 0))
                more = {"x-ms-continuationtoken": str(start + 100)} if len(self.notes) > start + 100 else {}
                return 200, {"value": list(map(self.thread, self.notes[start : start + 100]))}, more
            case "POST", "threads" if body["status"] == 1:
                context = body.get("threadContext")
                place = context and (context["filePath"][1:], context["rightFileStart"]["line"])
                return self.create(body["comments"][0]["content"], place)
            case "PATCH" | "DELETE", "threads", number, "comments", "1":
                return self.change(method, number, body.get("content"))
        return NOT_FOUND


class GitLab(Server):
    name, limit, marker, token_variable = "gitlab", 1_000_000, "gitlab:mr:7:summary", "GITLAB_TOKEN"

    def variables(self):
        request = {"CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_DIFF_BASE_SHA": BASE}
        return {"CI_API_V4_URL": f"{self.url}/api/v4", "CI_PROJECT_ID": "5", **request}

    def note(self, note):
        position = note.place and {"new_path": note.place[0], "new_line": note.place[1]}
        return {"id": note.id, "body": note.body, "author": {"id": 1 if note.is_ours else 2}, "position": position}

    def answer(self, method, path, query, body):
        match method, *path.removeprefix("/api/v4").removeprefix("/projects/5/merge_requests/7").split("/")[1:]:
            case "GET", "user" if not self.is_minimal:
                return 200, {"id": 1}
            case ("GET",) if not self.is_minimal:
                return 200, {"sha": self.head, "diff_refs": {"base_sha": BASE, "start_sha": BASE, "head_sha": HEAD}}
            case "GET", "diffs":
                return self.page([{"new_path": "shop/sorting.py", "old_path": "old.py", "diff": self.patch}], query)
            case "GET", "notes":
                return self.page(list(map(self.note, self.notes)), query)
            case "GET", "discussions":
                return self.page([{"id": f"d{note.id}", "notes": [self.note(note)]} for note in self.notes], query)
            case "POST", "notes":
                return self.create(body["body"])
            case "POST", "discussions":
                position = body["position"]
                if [position[key] for key in ("start_sha", "head_sha", "old_path")] == [BASE, HEAD, "old.py"]:
                    return self.create(body["body"], (position["new_path"], position["new_line"]))
            case "PUT" | "DELETE", *_, "notes", number:
                return self.change(method, number, body.get("body"))
        return NOT_FOUND


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        server, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        server.requests.append((self.command, time.monotonic()))
        if self.headers.get("PRIVATE-TOKEN", re.sub("^Bearer ", "", self.headers.get("Authorization", ""))) != TOKEN:
            return self.reply(*server.bad_token)
        fault = next((each for each in server.faults if each.method == self.command and each.times), None)
        if fault is None or fault.takes_effect:
            answer = server.answer(self.command, url.path, dict(parse_qsl(url.query)), body)
        if fault:
            fault.times -= 1
            if fault.status:
                return self.reply(fault.status, {"message": f"Not with {TOKEN}"}, fault.headers)
            time.sleep(3)
        return self.reply(*answer)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve  # noqa: N815

    def reply(self, status, content, headers=None):
        data = b"" if content is None else content if isinstance(content, bytes) else json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": str(len(data)), **(headers or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
