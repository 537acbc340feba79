"""What is found in inline programs. None of them is run."""

import random
import shlex

import pytest

from ratchet.shell import inline, walker

OPTIONS = {"python": "-c", "node": "-e", "ruby": "-e", "perl": "-e", "php": "-r"}
# Each line is a program and, after `==>`, its effects. `¶` is a new line.
TABLE = {
    "python": r"""
import shutil; shutil.rmtree('a', ignore_errors=True) ==> delete-tree a
import shutil as s, os.path as p; s.rmtree(p.expanduser('~/a')) ==> delete-tree ~/a
from shutil import copy, rmtree as wipe¶wipe(path='a') ==> delete-tree a
from os import *; remove('a') ==> delete a
__import__('shutil').rmtree('a') ==> delete-tree a
from pathlib import Path; (Path.home() / 'a' / 'b').unlink() ==> delete ~/a/b
import pathlib; pathlib.Path('~/a').expanduser().write_text('') ==> replace ~/a
import os; os.remove(os.path.join(os.environ['HOME'], 'a')) ==> delete ~/a
h = os.getenv("HOME")¶os.unlink(f"{h}/a") ==> delete ~/a
os.remove('%s/a' % 'b'); os.remove('{}/a'.format('c')) ==> delete b/a; delete c/a
for name in ['a', 'b']:¶    shutil.rmtree('x/' + name) ==> delete-tree x/a; delete-tree x/b
[os.remove(n) for n in ('a', 'b')] ==> delete a; delete b
try: os.remove('a')¶except OSError: pass ==> delete a
if ok: os.remove('a')¶else: os.remove('b') ==> delete a; delete b
os.chdir('sub'); os.remove('a') ==> delete sub/a
open('a', 'w'); open('b', mode='ab'); open('c') ==> replace a; write b; read c
os.rename('a', 'b') ==> move a; replace b
shutil.copy('a', 'b') ==> replace b; read a
os.system('git push -f') ==> run git push -f
subprocess.run(['git', 'reset'] + ['--hard'], check=True) ==> run git reset --hard
subprocess.check_call("git gc".split()) ==> run git gc
subprocess.run('git gc; git am', shell=True) ==> run git gc; run git am
subprocess.run(shlex.split('git gc')) ==> run git gc
print(open('a').read()) ==> run cat a
with open('a') as f:¶    for line in f:¶        print(line.strip()) ==> run cat a
from pathlib import Path¶t = Path('a').read_text()¶print(f'is {t}') ==> run cat a
print(json.load(open('a'))['key']) ==> run cat a
print(len(open('a').read())) ==> read a
print([l.split('=')[0] for l in open('a')]) ==> read a
print(open('a').read(), file=log) ==> read a
print(os.environ['K']) ==> run printenv K
print('is', os.environ.get('K', '')) ==> run printenv K
print(dict(os.environ)) ==> run printenv
for k, v in os.environ.items(): print(k, v) ==> run printenv
for k in os.environ: print(k) ==>
print(sorted(os.environ), list(os.environ.keys())) ==>
print('K' in os.environ, bool(os.getenv('K')), os.getenv('K') is None) ==>
print('set' if os.environ.get('K') else 'unset') ==>
client(os.environ['K']) ==>
print("shutil.rmtree('a')")  # os.remove('b') ==>
s = '''¶os.system('git gc')¶''' ==>
names.remove('a'); text.replace('a', 'b') ==>
shutil.rmtree(folder); os.remove(f'{folder}/a') ==>
p = 'a'¶def f(p):¶    os.remove(p) ==>
p = 'a'; p = pick(); os.remove(p) ==>
os.remove('a'); print( ==>
""",
    "node": r"""
require('fs').rmSync('a', {recursive: true, force: true}) ==> delete-tree a
const f = require('node:fs'); f.unlinkSync(require('os').homedir() + '/a') ==> delete ~/a
const {rmSync: rm} = require('fs')¶rm(`${process.env.HOME}/a`) ==> delete ~/a
import { rm } from 'node:fs/promises'; await rm('a', { recursive: true }) ==> delete-tree a
import * as f from 'fs'; f.promises.writeFile(path.join('a', 'b'), '') ==> replace a/b
['a', 'b'].forEach(n => fs.unlinkSync(n)) ==> delete a; delete b
for (const n of ['a']) { fs.appendFileSync(n, 'x') } ==> write a
require('child_process').execSync('git gc', {stdio: 'inherit'}) ==> run git gc
child_process.spawnSync('git', ['gc'], {stdio: 'inherit'}) ==> run git gc
console.log(fs.readFileSync('a', 'utf8').toString()) ==> run cat a
fs.readFile('a', (error, text) => console.log(text)) ==> run cat a
fs.createReadStream('a').pipe(process.stdout) ==> run cat a
console.log(fs.readFileSync('a').length) ==> read a
console.log(process.env.K || 'unset') ==> run printenv K
const {K} = process.env; console.log({K}) ==> run printenv K
console.log(JSON.stringify(process.env)) ==> run printenv
console.log(Object.keys(process.env), !!process.env.K, process.env.K ? 1 : 0) ==>
console.log("fs.rmSync('a')") // fs.rmSync('b') ==>
/* fs.rmSync('b') */ x.match(/fs.rmSync('a')'/); fs.rmSync('c') ==> delete c
fs.rmdirSync('a'); fs.existsSync('b') ==>
""",
    "ruby": r"""
FileUtils.rm_rf(Dir.home) ==> delete-tree ~
FileUtils.rm_r "#{ENV["HOME"]}/a" if true ==> delete-tree ~/a
include FileUtils; rm_rf %w[a b] ==> delete-tree a; delete-tree b
File.delete(File.expand_path('~/a'), Dir.home + '/b') ==> delete ~/a; delete ~/b
Pathname.new('a').rmtree ==> delete-tree a
File.open('a', 'w') { |f| f.puts 1 } ==> replace a
system 'git', 'gc' ==> run git gc
`git gc`; %x(git am) ==> run git gc; run git am
puts File.read('a') ==> run cat a
File.foreach('a') do |line| puts line end ==> run cat a
File.readlines('a').each { |line| puts line } ==> run cat a
puts ENV['K'] ==> run printenv K
puts ENV.key?('K'), ENV.keys ==>
puts 'system("git gc")' # `git gc` ==>
puts <<~TEXT¶  system("git gc")¶TEXT ==>
""",
    "perl": r"""
unlink "$ENV{HOME}/a", 'b' or die ==> delete ~/a; delete b
use File::Path qw(rmtree); my $d = $ENV{'HOME'} . '/a'; rmtree($d) ==> delete-tree ~/a
File::Path::remove_tree('a') ==> delete-tree a
open(my $f, '>', 'a') or die; open F, ">>b" ==> replace a; write b
system("git gc"); qx{git am} ==> run git gc; run git am
open(F, '<a'); print <F> ==> run cat a
open my $f, '<', 'a'; while (<$f>) { print } ==> run cat a
print "$ENV{K}\n" ==> run printenv K
print join(',', keys %ENV) ==>
print if /unlink 'a'/; s/system("x")/`y`/g; s{a}{unlink 'b'} ==>
""",
    "php": r"""
unlink(getenv('HOME') . '/a'); ==> delete ~/a
$p = 'a'; file_put_contents("$p/b", 'x', FILE_APPEND); ==> write a/b
shell_exec('git gc'); ==> run git gc
echo file_get_contents('a'); ==> run cat a
echo getenv('K'); ==> run printenv K
echo "unlink('a')"; // unlink('b'); ==>
""",
}
CASES = [
    (program, *line.replace("¶", "\n").split(" ==>"))
    for program, lines in TABLE.items()
    for line in lines.strip().splitlines()
]


@pytest.fixture(autouse=True)
def home(monkeypatch):
    monkeypatch.setenv("HOME", "/nowhere/home")


def effects(command):
    first, *started = walker.runs_of(command, "/nowhere/repo")
    found = []
    for touch in first.touches:
        verb = "replace" if touch.replaces else touch.verb
        tree = "-tree" if touch.recursive and verb == "delete" else ""
        found.append(f"{verb}{tree} {touch.path}")
    found += [f"run {' '.join(run.argv)}" for run in started if run.name != "sh"]
    return "; ".join(found).replace("/nowhere/repo/", "").replace("/nowhere/home", "~")


@pytest.mark.parametrize(("program", "code", "expected"), CASES)
def test_effects(program, code, expected):
    assert effects(f"{program} {OPTIONS[program]} {shlex.quote(code)}") == expected.strip()


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("node -p process.env.K", "run printenv K"),
        ("node -pe 'const k = process.env.K; k'", "run printenv K"),
        ("node -e process.env.K", ""),
        ("bun -e 'console.log(Bun.env.K)'", "run printenv K"),
        ("deno eval 'Deno.removeSync(\"a\", {recursive: true})'", "delete-tree a"),
        ("python3 -c 'import os, sys; os.remove(sys.argv[1])' a", "delete a"),
        ("python3 - a <<< 'import os, sys; os.remove(sys.argv[1])'", "delete a"),
    ],
)
def test_other_ways_to_give_code(command, expected):
    assert effects(command) == expected


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("python3.12 -uc 'a = 1'", "a = 1"),
        ("python - <<'END'\na = 1\nEND", "a = 1\n"),
        ("echo 'a = 1' | node", "a = 1\n"),
        ("perl -le a -e b", "a\nb"),
        ("python tool.py <<< 'a = 1'", None),
        ("python -m json.tool <<< '{}'", None),
        ("python", None),
        ("cat -e a", None),
    ],
)
def test_code_of(command, code):
    assert inline.code_of(walker.runs_of(command, "/")[-1]) == code


def test_a_printed_file_is_not_a_big_read():
    cat = walker.runs_of("python -c \"print(open('a').read())\"", "/")[-1]
    assert [(touch.path, touch.lines) for touch in cat.touches] == [("/a", None)]


def test_spliced_programs_raise_nothing():
    chance = random.Random(12)
    for _ in range(2000):
        program, code, _ = chance.choice(CASES)
        other = chance.choice(CASES)[1]
        code = code[: chance.randint(0, len(code))] + other[chance.randint(0, len(other)) :]
        runs = walker.runs_of(f"{program} {OPTIONS[program]} {shlex.quote(code)}", "/nowhere")
        assert runs[0].name == program
