"""A line that ends with `@check` must have that finding, and no other line may."""

import re

import pytest

from ratchet import scan

CHECKED = {"empty catches", "console cleanup", "async patterns", "import hygiene", "dead code"}
SAMPLES = {
    "shop.py": '''
from os import *  @import hygiene
import shop  @import hygiene
# total = price * count  @dead code
# The total (with tax) is returned.
async def load(ids):
    note = f"""print(1)
{ids} except: pass"""
    for each in ids:
        await db.get(each)  @async patterns
    await fetch(ids)
    try:
        print(note)  @console cleanup
    except (KeyError, OSError):  @empty catches
        pass  # Fine.
    except ValueError:
        pass
        raise
''',
    "shop.tsx": """
import { a } from "./shop";  @import hygiene
const view = () => <p>Don't panic</p>;
const quote = /["']/;
// TODO: cache  @dead code
async function load(ids: string[]) {
  for (const id of ids) {
    await fetch(`/a/${id}/console.log(1)`);  @async patterns
  }
  try { console.log('a'); } finally {}  @console cleanup
  try { run(); } catch { /* fine */ }  @empty catches
  try { run(); } catch (e) { throw e; }
  run().catch(() => {});  @empty catches
}
""",
    "shop.go": """
package shop
import . "math"  @import hygiene
// Load reads the order from disk.
// Load("a")
func Load(name string) {
	data, _ := os.ReadFile(name)  @empty catches
	text, _ := data.(string)
	value, _ := c.GetQuery(`fmt.Println(1)`)
	fmt.Println(text)  @console cleanup
	// fmt.Println(value)  @dead code
}
""",
    "shop.rs": """
use std::io::*;  @import hygiene
/// let order = load("a");
fn load<'a>(name: &'a str) {
    match read(name) {
        Ok(text) => println!("{}", text),  @console cleanup
        Err(_) => {}  @empty catches
    }
}
#[cfg(test)]
mod tests {
    use crate::*;
    #[test]
    fn loads() { println!("a"); }
}
""",
    "Shop.java": """
import java.util.*;  @import hygiene
class Shop {
  void load() {
    System.out.println("catch (E e) {}");  @console cleanup
    try { run(); } catch (IOException e) { }  @empty catches
    // run(1);  @dead code
  }
}
""",
    "Shop.kt": """
import java.util.*  @import hygiene
fun load(name: String) {
    println("${name} catch (e: E) {}")  @console cleanup
    try { run() } catch (e: Exception) { }  @empty catches
}
""",
    "Shop.cs": """
class Shop {
  async Task Load() {
    foreach (var id in ids) {
      await client.GetAsync(id);  @async patterns
    }
    Console.WriteLine("catch {}");  @console cleanup
    try { Run(); } catch (Exception) { }  @empty catches
  }
}
""",
    "shop.php": """<?php
function load($name) {
    var_dump("{$name} catch (E $e) {}");  @console cleanup
    try { run(); } catch (Exception $e) { }  @empty catches
    # run($name);  @dead code
}
""",
}
MARK = re.compile(r"  @([a-z ]+)$", re.MULTILINE)


@pytest.mark.parametrize("path", SAMPLES)
def test_findings_stand_on_their_lines(repo, path):
    repo.commit({path: MARK.sub("", SAMPLES[path])})
    lines = enumerate(SAMPLES[path].split("\n"), 1)
    expected = {(number, mark[1]) for number, line in lines if (mark := MARK.search(line))}
    findings = scan.run(".").findings
    assert {(each.line, each.check) for each in findings if each.check in CHECKED} == expected


@pytest.mark.parametrize(
    ("path", "head", "line", "tail"),
    [
        ("a.py", "def long(\n    a,\n):", "    a += 1", ""),
        ("a.js", "function long(a) {", "  a += 1;", "}"),
        ("a.ts", "function long(a: number): void {", "  a += 1;", "}"),
        ("a.go", "func long(a int) {", "\ta += 1", "}"),
        ("a.rs", "fn long(a: i32) {", "    a += 1;", "}"),
        ("A.java", "class A { void run(int a) {", "  a += 1;", "} }"),
        ("A.kt", "fun long(a: Int) {", "  a += 1", "}"),
        ("A.cs", "class A { void Run(int a) {", "  a += 1;", "} }"),
        ("a.php", "<?php function long($a) {", "  $a += 1;", "}"),
    ],
)
def test_a_long_function_is_found(repo, path, head, line, tail):
    repo.commit({path: "\n".join([head, *[line] * 55, tail])})
    report = scan.run(".")
    assert report.categories[0].checks[0].points == 3
    assert [each.line for each in report.findings if each.check == "function length"] == [1]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("test_a.py", "@pytest.mark.skip\ndef test_empty():\n    assert f()\n    # assert g()\n"),
        ("a.test.js", "it.skip('rejects junk', () => { expect(f()).toBe(1); }); // it('b')"),
        ("a_test.go", 'func TestNil(t *testing.T) {\n\tt.Skip()\n\tt.Fatal("no")\n}'),
        ("a.rs", "#[test]\n#[ignore]\nfn empty() { assert_eq!(f(), 1); }"),
        ("ATest.java", "class A { @Test @Disabled void badInput() { assertEquals(1, f()); } }"),
        ("ATest.kt", "class A { @Test @Ignore fun emptyList() { assertTrue(f()) } }"),
        ("ATests.cs", 'class A { [Fact(Skip = "x")] void NullName() { Assert.True(F()); } }'),
        ("ATest.php", "<?php function testZero() { $this->markTestSkipped(); assertTrue(f()); }"),
    ],
)
def test_cases_assertions_and_skips(path, text):
    assert scan.test_facts(path, text) == (1, 1, 1, 1, 1)
