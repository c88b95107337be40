import pytest

from support.dotnet import Dotnet
from support.repo import EXAMPLES


@pytest.fixture
def dotnet(tmp_path):
    return Dotnet.install(tmp_path / "dotnet")


@pytest.fixture
def rating(repo):
    """The C# example, committed."""
    repo.copy(EXAMPLES / "csharp-rating").commit()
    return repo
