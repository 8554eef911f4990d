"""A loudspeaker for the real aplay: ALSA's default output is a pipe, and a thread listens."""

import fcntl
import os
import select
import time
from threading import Event, Thread

BYTES_PER_SECOND = 2 * 22050
CONFIGURATION = 'pcm.default {{ type file; slave.pcm {{ type null }} file "{}"; format raw }}\n'


class Loudspeaker:
    """It takes sound until it has `limit` bytes; if `paced`, at the speed of sound played."""

    def __init__(self, folder):
        self.configuration, path = folder / "alsa.conf", folder / "sound"
        self.configuration.write_text(CONFIGURATION.format(path))
        os.mkfifo(path)
        self._pipe = os.open(path, os.O_RDWR)
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 4096)
        self.sound, self.limit, self.paced = bytearray(), float("inf"), False
        self._closed = Event()
        self._thread = Thread(target=self._listen)
        self._thread.start()

    def _listen(self):
        while not self._closed.is_set():
            if len(self.sound) >= self.limit:
                time.sleep(0.01)
            elif select.select([self._pipe], [], [], 0.01)[0]:
                self.sound += (part := os.read(self._pipe, 4096))
                time.sleep(self.paced * len(part) / BYTES_PER_SECOND)

    def close(self):
        self._closed.set()
        self._thread.join()
        os.close(self._pipe)
