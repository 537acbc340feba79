import pytest

from ratchet.shell import read_only, walker

READS = r"""
ls -la && cat a.txt | head -5
cd src; grep -rn foo . 2>/dev/null | sort | uniq -c
find . -name '*.py' | xargs wc -l
for f in a b; do wc -l < "$f"; done
echo "$(git rev-parse HEAD)"
git -C .. --no-pager log --oneline -5; git status --short; git diff main
git branch -a; git branch --show-current; git tag -l 'v*'; git stash list; git remote -v
git config --get user.name
sed -n '1,20p;/^def /,/^end/p' a.py
awk 'NR>=5 {print $1}' a.txt
bash -lc 'rg --pretty foo'
timeout 5 /usr/bin/tail -n 3 a.txt
ratchet task show T-0001 --events; ratchet status --json; ratchet task land --help
"""
CHANGES = r"""
ls > a.txt
cat a.txt | tee b.txt
ls; mkdir x
echo "$(touch x)"
sort -o a.txt a.txt
find . -name '*.pyc' -delete
find . -name '*.py' -exec cat {} +
find . -name '*.py' | xargs rm
cat list | xargs ./fix
./ls
pytest
$TOOL a.txt
bash fix.sh
bash -c "$SCRIPT"
env A=1 make
git commit -m x
git diff --output=a.patch
git branch topic
git branch -D topic
git branch --unset-upstream
git tag v1
git stash
git remote add origin x
git config user.name x
sed -i 1d a.txt
sed -n '/a/w b.txt' a.txt
awk '{print > "b.txt"}' a.txt
awk 'BEGIN {system("make")}'
rg --pre ./convert foo
ssh host ls
ratchet task note 1 show
ratchet receipt --save
"""


def only_reads(command, folder):
    return read_only.only_reads(walker.runs_of(command, str(folder)))


@pytest.mark.parametrize("command", READS.strip().splitlines())
def test_a_command_that_only_reads(command, scratch):
    assert only_reads(command, scratch)


@pytest.mark.parametrize("command", CHANGES.strip().splitlines())
def test_a_command_that_may_change_something(command, scratch):
    assert not only_reads(command, scratch)
