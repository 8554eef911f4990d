"""A trial's journals of scenes and keys. What she sees next follows from them and from the seed."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from tomcom_ros.core.records import Stamped
from tomcom_study.session.protocol.form import PRACTICE
from tomcom_study.session.protocol.scenes import parse_films
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.entries import journal
from tomcom_study.session.store.session import Session
from tomcom_tasks.model.arrays import Floats

FRUITS, UNSURE = ("apple", "pear"), "not sure"
KEYS = ("F", "J")


@dataclass(frozen=True, kw_only=True)
class Showing(Stamped):
    """A scene has begun on her screen."""

    number: int  # from 1 in each trial
    scene: str
    target: str
    mirrored: bool
    apple_key: str

    @property
    def fruits(self) -> tuple[str, ...]:
        """The target first, as in its film."""
        return FRUITS if self.target == FRUITS[0] else FRUITS[::-1]


@dataclass(frozen=True, kw_only=True)
class Guess(Stamped):
    """Her answer from then on."""

    showing: int
    seconds: float  # since the actor set off, by her page's clock
    answer: str


@dataclass(frozen=True, kw_only=True)
class Watched(Stamped):
    """She saw it to its end, and all her answers are on the disk."""

    showing: int


class SceneLog:
    def __init__(self, session: Session, stage: Stage) -> None:
        self.path = path = session.trial_path(stage)
        self.motion = session.study.condition(stage.condition).motion or "original"
        self.films = films = parse_films(session.study.task_text)
        self._seed = session.seed_for(stage.id)
        self._apple_key = KEYS[session.seed_for("keys") % 2]
        fillers = [name for name, film in films.items() if film.filler]
        names = fillers if fillers and stage.condition == PRACTICE else list(films)
        self.order = [names[i] for i in np.random.default_rng(self._seed).permutation(len(names))]
        self._showings, self._guesses = journal(path, Showing), journal(path, Guess)
        self._watched = journal(path, Watched)
        self.showings, self.guesses = self._showings.read_new(), self._guesses.read_new()
        self.watched = {each.showing for each in self._watched.read_new()}

    def upcoming(self, stamp: int = 0) -> Showing | None:
        """A scene that was cut off comes again after the others, with a new draw of its target."""
        done = {each.scene for each in self.showings if each.number in self.watched}
        if not (left := [name for name in self.order if name not in done]):
            return None
        tries, number = Counter(each.scene for each in self.showings), len(self.showings) + 1
        target, mirrored = np.random.default_rng([self._seed, number]).integers(2, size=2)
        return Showing(
            stamp=stamp,
            number=number,
            scene=min(left, key=tries.__getitem__),
            target=FRUITS[target],
            mirrored=bool(mirrored),
            apple_key=self._apple_key,
        )

    def geometry(self, showing: Showing) -> tuple[Floats, Floats]:
        """The fruits' places and the actor's poses, as they are shown."""
        film = self.films[showing.scene]
        fruits, poses = np.array(film.fruits), np.array(film.paths[self.motion])
        if showing.mirrored:
            return fruits * (-1, 1), poses * (-1, 1, -1) - (0, 0, np.pi)
        return fruits, poses

    def seconds(self, showing: Showing) -> float:
        return self.films[showing.scene].seconds(self.motion)

    def guesses_in(self, showing: Showing) -> list[Guess]:
        hers = (each for each in self.guesses if each.showing == showing.number)
        return sorted(hers, key=lambda each: each.seconds)

    def begin(self, showing: Showing) -> None:
        self._showings.append(showing, durable=True)
        self.showings.append(showing)

    def guess(self, guess: Guess) -> None:
        """A page sends an answer again if the response was lost. It is saved only once."""
        said = guess.showing, guess.seconds, guess.answer
        if all((each.showing, each.seconds, each.answer) != said for each in self.guesses):
            self._guesses.append(guess, durable=True)
            self.guesses.append(guess)

    def end(self, watched: Watched) -> None:
        self._watched.append(watched, durable=True)
        self.watched.add(watched.showing)
