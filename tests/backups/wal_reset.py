"""Forces the timing of SQLite's WAL-reset fault, and prints what was confirmed and what is stored.

    python -m tests.backups.wal_reset FILE ours|sqlites_own

Every connection gets two hooks in its file methods. When it starts a checkpoint, another desk sells
and checkpoints; when it has read the log's header, that desk sells again, which restarts the log.
It reaches into CPython and SQLite with ctypes, so it runs in a process of its own.
"""

import ctypes
import json
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from tournaments.project.environment import embedded_database
from tournaments.services.backups import wal

# From sqlite3.h: a file control, two places in sqlite3_io_methods, and xShmLock's arguments.
FILE_POINTER, SHM_LOCK, UNFETCH, METHODS = 7, 14, 18, 19
TAKE_CHECKPOINT_LOCK = (1, 1, 10)
Lock = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_int, ctypes.c_int)
Unfetch = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)


class Race:
    def __init__(self, path, ours):
        self.path, self.ours = path, ours
        self.confirmed = self.waited = self.stage = 0
        self.alive = []
        self.other_desk = self.connect()
        self.other_desk.execute("CREATE TABLE sale (id INTEGER PRIMARY KEY, receipt)")

    def connect(self):
        options = embedded_database(self.path.parent)["OPTIONS"]
        factory = options["factory"] if self.ours else sqlite3.Connection
        desk = sqlite3.connect(self.path, timeout=0, isolation_level=None, factory=factory)
        desk.executescript(options["init_command"] + "; PRAGMA synchronous=OFF")
        if not self.ours:
            desk.execute("PRAGMA wal_autocheckpoint=1000")
        return desk

    def sell(self, desk):
        try:
            desk.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            self.waited += 1
            return
        desk.execute("INSERT INTO sale (receipt) VALUES (randomblob(3000))")
        desk.commit()
        self.confirmed += 1

    def hooked(self, connection):
        import _sqlite3

        file = ctypes.c_void_p()
        handle = ctypes.c_void_p.from_address(id(connection) + object.__basicsize__)
        library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
        library.sqlite3_file_control(handle, b"main", FILE_POINTER, ctypes.byref(file))
        pointer = ctypes.c_void_p.from_address(file.value)
        methods = (ctypes.c_void_p * METHODS)(
            *(ctypes.c_void_p * METHODS).from_address(pointer.value)
        )
        real_lock, real_unfetch = Lock(methods[SHM_LOCK]), Unfetch(methods[UNFETCH])

        @Lock
        def lock(file, *asked):
            if self.stage == 0 and asked == TAKE_CHECKPOINT_LOCK:
                self.stage = 1
                self.sell(self.other_desk)
                self.other_desk.execute("PRAGMA wal_checkpoint").fetchall()
                self.stage = 2
            return real_lock(file, *asked)

        @Unfetch
        def unfetch(*given):
            if self.stage == 2:
                self.stage = 3
                self.sell(self.other_desk)
            return real_unfetch(*given)

        methods[SHM_LOCK] = ctypes.cast(lock, ctypes.c_void_p)
        methods[UNFETCH] = ctypes.cast(unfetch, ctypes.c_void_p)
        pointer.value = ctypes.addressof(methods)
        self.alive += [methods, lock, unfetch]
        return connection

    def run(self):
        connect = wal._connect
        wal._connect = lambda path: self.hooked(connect(path))
        with closing(self.hooked(self.connect())) as desk, suppress(sqlite3.DatabaseError):
            for _ in range(900):
                self.sell(desk)
        self.other_desk.close()
        try:
            with closing(sqlite3.connect(self.path)) as after:
                [stored] = after.execute("SELECT count(*) FROM sale").fetchone()
                [state] = after.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            stored, state = None, str(error)
        return {
            "waited": self.waited,
            "confirmed": self.confirmed,
            "stored": stored,
            "state": state,
        }


if __name__ == "__main__":
    print(json.dumps(Race(Path(sys.argv[1]), ours=sys.argv[2] == "ours").run()))
