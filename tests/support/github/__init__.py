"""A stand-in for GitHub on loopback, and a desk whose queue is on it."""

from tests.support.github.desk import GitHubDesk
from tests.support.github.server import TOKEN, FakeGitHub

__all__ = ["TOKEN", "FakeGitHub", "GitHubDesk"]
