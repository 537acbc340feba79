"""A line that ends with `@kind` must have that unsafe call, and no other line may have one."""

import re

import pytest

from ratchet import scan
from ratchet.scan import facts, unsafe

SAMPLES = {
    "a.py": '''
from os import popen
TEMPLATE = "SELECT * FROM t WHERE a = '%s'"
def shell(x):
    os.system("ping " + x)  @SHELL
    os.system(x)  @SHELL
    popen(f"ping {x}")  @SHELL
    subprocess.run("ping {}".format(x), shell=True)  @SHELL
    subprocess.run(["sh", "-c", "ping " + x])  @SHELL
    subprocess.run(["sh", "-c", 'ping "$1"', "sh", x])
    subprocess.run(["ping", x])
    os.system("ping " + shlex.quote(x))
    os.system(f"ping {shlex.quote(x)} {HOST}")
    os.system("cls" if windows else "clear")
    command = "ls" + " -l"
    os.system(command)
    platform.system()
    # os.system("ping " + x)
    note = 'os.system("ping " + x); eval(x); ["sh", "-c", x]'
def sql(x, ids):
    db.execute("SELECT * FROM t WHERE a = '%s'" % x)  @SQL
    db.execute(TEMPLATE % x)  @SQL
    db.execute(  @SQL
        "select * from t "
        f"where a = {x}"
    )
    query = "SELECT * FROM t"
    db.execute(query)
    query += " WHERE a = " + x
    db.execute(query)  @SQL
    db.execute("""
        DELETE FROM t WHERE a = {a}""".format(a=1))
    db.execute("SELECT * FROM t WHERE a = %s", (x,))
    db.execute("SELECT * FROM t LIMIT %d" % x)
    marks = ", ".join("?" for _ in ids)
    db.execute(f"SELECT * FROM {TABLE} WHERE a IN ({marks})", ids)
    log.info("Select one from " + x)
def built_in_steps(self, x):
    if x:
        sql = "SELECT * FROM t WHERE a = " + x
    else:
        sql = "SELECT * FROM t"
    db.execute(sql)  @SQL
    sql = "SELECT * FROM t WHERE a = '%s'"
    db.execute(sql)
    sql %= x
    db.execute(sql)  @SQL
    self.sql = "SELECT * FROM t WHERE a = " + x
    db.execute(self.sql)  @SQL
    parts = ["SELECT * FROM t"]
    parts.append("WHERE a = ?")
    db.execute(" ".join(parts), [x])
    parts.append("AND b = " + x)
    db.execute(" ".join(parts))  @SQL
    SQL = "SELECT * FROM t WHERE a = " + x
    db.execute(SQL)  @SQL
    pd.read_pickle(x)  @LOAD
def other(x, query):
    db.execute(query)
    pickle.loads(x)  @LOAD
    yaml.load(x)  @LOAD
    yaml.load(x, Loader=yaml.SafeLoader)
    json.loads(x)
    eval(x)  @EVAL
    exec("a = " + x)  @EVAL
    eval("1 + 1")
    ast.literal_eval(x)
    model.eval()
def eval(self, x): ...
''',
    "a.ts": """
import { exec } from "node:child_process";
exec(`ping ${x}`);  @SHELL
cp.execSync("ping " + x);  @SHELL
spawn(x, { shell: true });  @SHELL
exec(`ls`, (error) => done(error));
execFile("ping", [x]);
regex.exec(x); /a/.exec(x);
db.query(`  @SQL
  SELECT * FROM t WHERE a = ${x}`);
db.query("SELECT * FROM t WHERE a = $1", [x]);
db.query(sql`SELECT * FROM t WHERE a = ${x}`);
eval(x);  @EVAL
new Function("a", x);  @EVAL
new Function("return this");
page.$eval(x); redis.eval(x);
class A { eval(x: string): void {} }
""",
    "a.js": """
const serialize = require("node-serialize");
require("child_process").exec("ping " + x);  @SHELL
serialize.unserialize(x);  @LOAD
const query = "UPDATE t SET a = '" + x + "'";
pool.query(query);  @SQL
knex.raw(query);  @SQL
""",
    "a.go": """
package a
func f(x string, n int) {
	exec.Command("sh", "-c", "ping "+x)  @SHELL
	exec.Command("sh", "-c", "ls")
	exec.Command("ping", "-c", x)
	q := fmt.Sprintf("SELECT * FROM t WHERE a = '%s'", x)
	db.QueryContext(ctx, q)  @SQL
	var r string = "SELECT * FROM t WHERE a = " + x
	s.db.QueryRow(r)  @SQL
	db.Query(fmt.Sprintf("SELECT * FROM t LIMIT %d", n))
	db.Exec(`DELETE FROM t WHERE a = ?`, x)
}
""",
    "a.rs": """
fn f(x: &str) {
    Command::new("sh").arg("-c").arg(format!("ping {}", x));  @SHELL
    Command::new("sh").args(["-c", "ls"]);
    conn.execute(&format!("DELETE FROM t WHERE a = {x}"), []);  @SQL
    conn.execute("DELETE FROM t WHERE a = ?1", [x]);
    let mut q = String::from("SELECT * FROM t WHERE a = ");
    q.push_str(x);
    conn.prepare(&q);  @SQL
}
#[cfg(test)]
mod tests { fn t() { Command::new("sh").arg("-c").arg(x); } }
""",
    "A.java": """
class A { ScriptEngine engine;
  void f(String x) {
    Runtime.getRuntime().exec("ping " + x);  @SHELL
    Runtime.getRuntime().exec(new String[] {"ping", x});
    new ProcessBuilder("bash", "-c", x);  @SHELL
    String q = "SELECT * FROM t WHERE a = "
        + x;
    statement.executeQuery(q);  @SQL
    conn.prepareStatement("SELECT * FROM t " + "WHERE a = ?");
    em.createQuery("FROM User WHERE name = '" + x + "'");  @SQL
    StringBuilder sb = new StringBuilder("SELECT * FROM t");
    sb.append(" WHERE a = ?");
    conn.prepareStatement(sb.toString());
    sb.append(" AND b = ").append(x);
    statement.executeQuery(sb.toString());  @SQL
    new ObjectInputStream(in).readObject();  @LOAD
    engine.eval(x);  @EVAL
    node.eval(x);
  }
}
""",
    "A.kt": """
fun f(x: String, engine: ScriptEngine) {
    Runtime.getRuntime().exec("ping $x")  @SHELL
    db.rawQuery("SELECT * FROM t WHERE a = ${x}", null)  @SQL
    db.rawQuery("SELECT * FROM $TABLE WHERE a = ?", arrayOf(x))
    ObjectInputStream(input).readObject()  @LOAD
    engine.eval(x)  @EVAL
}
""",
    "A.cs": """
class A {
  void F(string x) {
    Process.Start("cmd.exe", "/c ping " + x);  @SHELL
    Process.Start("cmd.exe", "/c dir");
    new SqlCommand($"SELECT * FROM t WHERE a = {x}", conn);  @SQL
    command.CommandText = "DELETE FROM t WHERE a = " + x;  @SQL
    db.FromSqlInterpolated($"SELECT * FROM t WHERE a = {x}");
    new SqlCommand("SELECT * FROM t WHERE a = @a", conn);
    var sb = new StringBuilder();
    sb.Append("SELECT * FROM t WHERE a = ").Append(x);
    new SqlDataAdapter(sb.ToString(), conn);  @SQL
    new BinaryFormatter().Deserialize(stream);  @LOAD
    CSharpScript.EvaluateAsync(x);  @EVAL
  }
}
""",
    "a.php": """<?php
function f($x) {
    system("ping " . $x);  @SHELL
    $out = `ping $x`;  @SHELL
    system("ping " . escapeshellarg($x));
    system('echo $HOME');
    mysqli_query($link, "SELECT * FROM t WHERE a = '$x'");  @SQL
    $pdo->exec("DELETE FROM t WHERE a = " . (int) $x);
    $pdo->prepare("SELECT * FROM t WHERE a = :a");
    unserialize($x);  @LOAD
    unserialize($x, ["allowed_classes" => false]);
    eval($x);  @EVAL
}
""",
}
MARK = re.compile(r"  @([A-Z]+)$", re.MULTILINE)


@pytest.mark.parametrize("path", SAMPLES)
def test_unsafe_calls_stand_on_their_lines(path):
    marks = enumerate(map(MARK.search, SAMPLES[path].split("\n")), 1)
    expected = [(number, getattr(unsafe, mark[1])) for number, mark in marks if mark]
    assert facts.read(path, MARK.sub("", SAMPLES[path])).unsafe_calls == expected


def test_unsafe_calls_cost_security_points_except_in_tests(repo):
    calls = 'os.system("ping " + x)\ndb.execute("SELECT a FROM %s" % x)\npickle.loads(x)\neval(x)\n'
    for path, points in (("tests/test_a.py", 16), ("b.py", 11)):
        repo.commit({"a.py": "x = 1\n", path: calls})
        assert {each.name: each.points for each in scan.run(".").categories}["Security"] == points


def test_names_that_feed_each_other_are_not_followed_for_ever():
    text = "a = x\n" + "a = a + a + a\n" * 200 + "eval(a)\n"
    assert facts.read("a.py", text).unsafe_calls == [(202, unsafe.EVAL)]
