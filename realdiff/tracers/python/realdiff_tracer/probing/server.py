"""Loads one side's code once, then answers requests. Whatever runs on generated input runs in a child."""

import gc
import importlib
import importlib.util
import json
import logging
import os
import sys
import sysconfig
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from ..calls import Recorder
from ..plan import Plan
from ..scope import PRODUCT, Scope
from ..session import redirect_search_path
from ..writer import Writer
from .calling import Caller, describe_error
from .checking import check
from .describing import Describer
from .drawing import Drawer
from .guard import Guard
from .hooks import HookError, Hooks
from .isolation import Note, Notes, Scratch, work_through
from .recipes import Recipes

Request = dict[str, Any]


def serve(folder: str) -> None:
    """Each line that comes through the pipe `requests` names a folder, with a request in it, for the answer."""
    server = Server(folder)
    with open(f"{folder}/requests") as requests, open(f"{folder}/replies", "w", buffering=1) as replies:
        for line in requests:
            server.answer(f"{folder}/{line.strip()}")
            replies.write(line)


class Server:
    def __init__(self, folder: str) -> None:
        self._plan = plan = Plan(f"{folder}/plan.json")
        with open(f"{folder}/settings.json", "rb") as file:
            self._settings = settings = json.load(file)
        redirect_search_path(plan)
        warnings.simplefilter("ignore")
        logging.disable()
        self._scope = Scope(plan)
        self._recorder = Recorder(plan, self._scope, Writer(plan))
        self._describer = Describer(plan.root, Recipes(self._scope))
        self._hooks = Hooks(*settings["hooks"])
        self._scratch = Scratch(
            tempfile.gettempdir(), os.getcwd(), (f"{plan.root}/{file}" for file in settings["edited"])
        )
        self._notes = Notes(os.devnull)
        self._caller: Caller | None = None
        self._guard = Guard(lambda file: self._scope.owner_of(file)[0] is PRODUCT, self._stop)
        self._guard.on_listing = self._stop_at_source
        self._guard.install(forbids=not settings["allow_effects"])

    def _stop(self, effect: str) -> NoReturn:
        how = "unbuilt" if self._caller and self._caller.is_building else "effect"
        self._notes.add_last({"stopped": how, "detail": self._recorder.writer.normalise.text(f"it {effect}")})

    def _stop_at_source(self, folder: str) -> None:
        if self._caller and self._scratch.leads_to_bytecode(folder):
            self._notes.add_last({"stopped": "source"})

    def answer(self, folder: str) -> None:
        with open(f"{folder}/request.json", "rb") as file:
            request = json.load(file)
        self._notes = Notes(f"{folder}/notes")
        self._recorder.writer.folder = folder
        self._allow_writing(folder, self._plan.root)
        if request["action"] == "describe":
            for item in request["items"]:
                self._notes.add(self._describe(*item.split("::")))
            return
        if request["action"] == "introduce":
            self._notes.add(_interpreter())
            return
        if request["action"] == "call" and _door_in(request) not in self._describer.functions:
            self._describe(*request["member"].split("::"))
        for module in request["modules"]:
            with suppress(BaseException), self._guard.armed():  # The example that needs it will say why.
                importlib.import_module(module)
        self._allow_writing(folder)
        actions = {"call": self._calling, "draw": self._drawing, "check": self._checking}
        handle: Callable[[Any], Note] = actions[request["action"]](request)
        # Or each child's first collection would copy every page of the heap.
        gc.freeze()
        work_through(request["items"], self._in_scratch(handle), self._guard.cut_inherited, self._notes, request)

    def _allow_writing(self, *folders: str) -> None:
        self._guard.folders = tuple(f"{os.path.realpath(each)}/" for each in (self._scratch.folder, *folders))

    def _in_scratch(self, handle: Callable[[Any], Note]) -> Callable[[Any], Note]:
        def handle_in_scratch(item: Any) -> Note:
            self._scratch.enter_clean()
            return handle(item)

        return handle_in_scratch

    def _describe(self, file: str, qualname: str) -> Note:
        try:
            with self._guard.armed():
                self._hooks.load()
                found = self._describer.contents(file, qualname) | {"doors": self._describer.doors(file, qualname)}
        except HookError as error:
            return {"stopped": "hook", "detail": str(error)}
        except BaseException as error:
            return {"stopped": "unloadable", "detail": self._recorder.writer.normalise.text(describe_error(error))}
        return found

    def _calling(self, request: Request) -> Callable[[Any], Note]:
        def call(example: Any) -> Note:
            recorder = self._recorder
            if self._caller is None:
                recorder.recording = True
                recorder.writer.reopen()
                self._caller = Caller(self._scope, recorder, self._guard, self._hooks, request["target"])
            return self._caller.run(example, self._describer.functions[_door_in(request)])

        return call

    def _drawing(self, request: Request) -> Callable[[Any], Note]:
        drawers: list[Drawer] = []

        def draw(wanted: Any) -> Note:
            hint = self._describer.hints.get((wanted["callee"], wanted["parameter"]))
            self._allow_writing(self._recorder.writer.folder, request["storage"])
            os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = request["storage"]
            try:
                with self._guard.armed():
                    drawers[:] = drawers or [Drawer(request["library"], self._scope, self._hooks, request["seed"])]
                    return drawers[0].draw(wanted["names"], hint)
            except HookError as error:
                return {"stopped": "hook", "detail": str(error)}
            except Exception as error:
                return {"stopped": "unbuilt", "detail": describe_error(error)}

        return draw

    def _checking(self, request: Request) -> Callable[[Any], Note]:
        def run(source: str) -> Note:
            with self._guard.armed():
                return check(source)

        return run


def _door_in(request: Request) -> str:
    return f"{request['member']} {request['form']}"


def _interpreter() -> Note:
    has_hypothesis = importlib.util.find_spec("hypothesis") is not None
    return {"executable": sys.executable, "abi": sysconfig.get_config_var("SOABI"), "has_hypothesis": has_hypothesis}
