"""Which writes lose the whole of what a file held."""

import pytest

from ratchet.shell import WRITE, walker

REPLACING = [
    "echo x > old", "echo x >| old", "make &> old", "make 2> old", ": > old", "echo x | tee old",
    "sort new | sponge old", "cp new old", "cp -f new old", "mv new old", "mv -n -f new old",
    "install -m 644 new old", "rsync -a new old", "scp -i key host:new old", "ln -sf new old",
    "truncate -s 0 old", "dd if=new of=old", "shred old", "curl -so old https://example.com",
    "curl -O https://example.com/old", "wget -O old https://example.com", "sort -o old new",
    "tar czf old new", "pwsh -c 'Set-Content old x'", "pwsh -c 'echo x | Out-File old'",
    "pwsh -c 'Clear-Content old'", "pwsh -c 'echo x > old'", "pwsh -c 'New-Item old -Force'",
]  # fmt: skip
KEEPING = [
    "echo x >> old", "make &>> old", "exec 3<> old", "echo x | tee -a old", "touch old",
    "sed -i s/a/b/ old", "vim old", "cp -i new old", "cp -b new old", "mv -i new old",
    "cp --backup=numbered new old", "rsync --ignore-existing new old", "rsync -ab new old",
    "ln -s new old", "truncate -s +1M old", "dd if=new of=old conv=notrunc",
    "curl -C - -o old https://example.com", "wget https://example.com/old", "time -a -o old make",
    "pwsh -c 'Add-Content old x'", "pwsh -c 'echo x | Out-File old -Append'",
    "pwsh -c 'echo x >> old'", "pwsh -c 'New-Item old'",
]  # fmt: skip


def writes(command, folder):
    (folder / "old").write_text("kept\n")
    touches = [touch for run in walker.runs_of(command, str(folder)) for touch in run.touches]
    return [touch.replaces for touch in touches if touch.verb == WRITE]


@pytest.mark.parametrize("command", REPLACING)
def test_write_replaces_the_content(command, tmp_path):
    assert writes(command, tmp_path) == [True]


@pytest.mark.parametrize("command", KEEPING)
def test_write_keeps_the_content(command, tmp_path):
    assert writes(command, tmp_path) == [False]


@pytest.mark.parametrize("command", ["cp -n new old", "mv -n new old", "cp --update=none new old"])
def test_no_clobber_writes_nothing_onto_an_existing_file(command, tmp_path):
    assert writes(command, tmp_path) == []
