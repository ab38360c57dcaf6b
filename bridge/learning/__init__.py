"""From labelled trees to an automaton: train nets, extract from each, and keep the best."""

from bridge.learning.attempt import Attempt
from bridge.learning.restarts import learn
from bridge.learning.result import Learned
from bridge.learning.settings import Settings
from bridge.learning.teacher import Retrained, retrain_with_teacher
from bridge.learning.training import train

__all__ = ["Attempt", "Learned", "Retrained", "Settings", "learn", "retrain_with_teacher", "train"]
