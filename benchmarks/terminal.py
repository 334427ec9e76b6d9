"""A program in a real pseudo-terminal, timed by what it writes."""

import os
import re
import select
import time

import pexpect
import psutil

# Asked whether it can draw a frame all at once, it says that it can. Each frame then begins with a mark.
_SYNC_QUESTION, _SYNC_ANSWER, _FRAME = b"\x1b[?2026$p", "\x1b[?2026;2$y", b"\x1b[?2026h"
_EPISODE = re.compile(rb" episode ([\d,]+)  ")


class Terminal:
    def __init__(self, *command, **environment):
        self.started, self.frames = time.perf_counter(), 0
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment
        self._child = pexpect.spawn(command[0], list(command[1:]), dimensions=(48, 160), env=environment)
        self._process = psutil.Process(self._child.pid)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._family():
            process.kill()
        self._child.close(force=True)

    def _family(self):
        return [self._process, *self._process.children()]

    def _read(self, timeout):
        ready = select.select([self._child.child_fd], [], [], timeout)[0]
        data = os.read(self._child.child_fd, 2**20) if ready else b""
        if _SYNC_QUESTION in data:
            self.press(_SYNC_ANSWER)
        self.frames += data.count(_FRAME)
        return data

    def until(self, text):
        """Seconds from the start until the text is written."""
        seen, deadline = b"", time.perf_counter() + 120
        while text.encode() not in seen:
            if time.perf_counter() > deadline:
                raise TimeoutError(text)
            seen = seen[-200:] + self._read(1)
        return time.perf_counter() - self.started

    def listen(self, seconds):
        """The time and episode number of each frame drawn in turbo."""
        frames, end, unread = [], time.perf_counter() + seconds, b""
        while (left := end - time.perf_counter()) > 0:
            *numbers, unread = _EPISODE.split(unread[-40:] + self._read(left))
            frames += [(time.perf_counter(), int(number.replace(b",", b""))) for number in numbers[1::2]]
        return frames

    def press(self, keys):
        os.write(self._child.child_fd, keys.encode())

    def answer_seconds(self, keys, text, after=0.15):
        self.listen(after)
        pressed = time.perf_counter() - self.started
        self.press(keys)
        return self.until(text) - pressed

    def megabytes(self):
        """With the solver's process."""
        return sum(process.memory_info().rss for process in self._family()) / 2**20

    def cpu_share(self, seconds):
        def used():
            return sum(sum(process.cpu_times()[:2]) for process in self._family())

        before = used()
        self.listen(seconds)
        return (used() - before) / seconds
