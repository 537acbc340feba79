"""GitHub's JSON objects, with every field that its OpenAPI description requires."""

import time

from ratchet import clock

OWNER, NAME = "acme", "demo"
REPO = f"{OWNER}/{NAME}"
URL = "https://github.invalid"

_USER_URLS = "avatar events followers following gists html organizations received_events repos"
_REPO_URLS = """archive assignees blobs branches clone collaborators comments commits compare
contents contributors deployments downloads events forks git git_commits git_refs git_tags hooks
html issue_comment issue_events issues keys labels languages merges milestones mirror notifications
pulls releases ssh stargazers statuses subscribers subscription svn tags teams trees"""
_REPO_FLAGS = """archived disabled fork private has_discussions has_downloads has_issues has_pages
has_projects has_wiki"""
_REPO_COUNTS = """forks forks_count network_count open_issues open_issues_count size
stargazers_count subscribers_count watchers watchers_count"""


def now():
    """To the second, as GitHub gives it."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(clock.now()))


def each(names, value):
    return dict.fromkeys(names.split(), value)


def urls(names):
    return {f"{name}_url": URL for name in names.split()}


def node(number=1):
    return {"id": number, "node_id": f"N{number}", "url": URL}


def dated():
    return each("created_at updated_at", now())


def links(names):
    return {"_links": each(names, {"href": URL})}


def user(login):
    kind = "Bot" if login.endswith("[bot]") else "User"
    fixed = node() | urls(f"{_USER_URLS} starred subscriptions")
    return fixed | {"login": login, "type": kind, "gravatar_id": "", "site_admin": False}


def profile(login):
    blank = each("bio blog company email hireable location name", None)
    counts = each("followers following public_gists public_repos", 0)
    return user(login) | blank | counts | dated()


def repository(owner=OWNER):
    fixed = urls(_REPO_URLS) | each(_REPO_FLAGS, False) | each(_REPO_COUNTS, 0)
    fixed |= each("description homepage language license", None)
    fixed |= each("created_at updated_at pushed_at", "2026-01-01T00:00:00Z")
    named = {"name": NAME, "full_name": f"{owner}/{NAME}", "owner": user(owner)}
    return fixed | node(1 if owner == OWNER else 2) | named | {"default_branch": "main"}


def label(name, color="ededed", description=""):
    fixed = node() | each("archived_at archived_by", None) | {"default": False}
    return fixed | {"name": name, "color": color, "description": description}


def issue(number, author, title, body):
    fixed = node(number) | dated() | urls("comments events labels repository")
    fixed |= each("assignee closed_at milestone", None) | {"comments": 0, "locked": False}
    own = {"number": number, "title": title, "body": body or None, "user": user(author)}
    own |= {"html_url": f"{URL}/{REPO}/issues/{number}", "author_association": "NONE"}
    return fixed | own | {"state": "open", "labels": [], "assignees": []}


def pull(number, draft):
    """What a pull request has, besides what its issue has and its two sides."""
    fixed = urls("commits diff issue patch review_comment review_comments statuses")
    fixed |= links("comments commits statuses html issue review_comments review_comment self")
    fixed |= each("auto_merge merge_commit_sha merged_at", None)
    return fixed | {"draft": draft, "html_url": f"{URL}/{REPO}/pull/{number}"}


def pull_details(merged, mergeable, state):
    counts = each("additions changed_files commits deletions review_comments", 0)
    fixed = counts | {"maintainer_can_modify": False, "merged_by": None}
    return fixed | {"merged": merged, "mergeable": mergeable, "mergeable_state": state}


def side(branch, sha, owner=OWNER):
    named = {"label": f"{owner}:{branch}", "ref": branch, "sha": sha}
    return named | {"repo": repository(owner), "user": user(owner)}


def comment(number, author, body):
    return node(number) | dated() | urls("html issue") | {"user": user(author), "body": body}


def event(number, actor, kind, **more):
    blank = each("commit_id commit_url performed_via_github_app", None)
    return node(number) | blank | {"actor": user(actor), "event": kind, "created_at": now()} | more


def review(number, author, state, body, sha):
    fixed = node(number) | urls("html pull_request") | links("html pull_request")
    own = {"user": user(author), "state": state, "body": body, "commit_id": sha}
    return fixed | own | {"author_association": "NONE", "submitted_at": now()}


def line_comment(number, author, body, sha, path, line):
    fixed = urls("pull_request") | links("self html pull_request") | {"author_association": "NONE"}
    where = each("commit_id original_commit_id", sha) | {"path": path, "line": line}
    where |= {"diff_hunk": "@@", "pull_request_review_id": None}
    return comment(number, author, body) | fixed | where


def check_run(number, sha, name, conclusion):
    fixed = node(number) | urls("html details") | each("external_id check_suite app", None)
    output = each("title summary text", None) | urls("annotations") | {"annotations_count": 0}
    own = {"head_sha": sha, "name": name, "conclusion": conclusion, "started_at": now()}
    own |= {"status": "completed" if conclusion else "in_progress"}
    own |= {"completed_at": now() if conclusion else None}
    return fixed | own | {"output": output, "pull_requests": []}


def app(slug):
    fixed = node() | dated() | urls("external html") | {"permissions": {}, "events": []}
    return fixed | {"slug": slug, "name": slug, "description": None, "owner": user(OWNER)}


def status(number, context, state, description):
    own = {"context": context, "state": state, "description": description}
    return node(number) | dated() | urls("target avatar") | own


def combined_status(sha, statuses):
    """With no status at all, GitHub calls the whole pending."""
    states = {status["state"] for status in statuses}
    state = "success" if states == {"success"} else "pending"
    if states & {"error", "failure"}:
        state = "failure"
    fixed = urls("commit") | {"url": URL, "repository": repository()}
    return fixed | {"state": state, "sha": sha, "total_count": len(statuses)}


def pointer(sha):
    return {"sha": sha, "url": URL}


def ref(name, sha):
    return node() | {"ref": name, "object": pointer(sha) | {"type": "commit"}}


def tag(name, sha):
    return node() | urls("zipball tarball") | {"name": name, "commit": pointer(sha)}


def commit(sha, tree, date, message):
    person = {"name": "Test", "email": "test@example.invalid", "date": date}
    inner = each("author committer", person) | {"comment_count": 0, "message": message}
    inner |= {"tree": pointer(tree), "url": URL}
    fixed = node() | urls("html comments") | each("author committer", None)
    return fixed | {"sha": sha, "commit": inner, "parents": []}


def comparison(base, shared, ahead, behind):
    status = [["identical", "behind"], ["ahead", "diverged"]][bool(ahead)][bool(behind)]
    counts = {"ahead_by": ahead, "behind_by": behind, "total_commits": ahead, "status": status}
    fixed = urls("html permalink diff patch") | {"url": URL}
    return fixed | counts | {"base_commit": base, "merge_base_commit": shared}


def release(number, author, asked):
    fixed = node(number) | urls("assets upload tarball zipball") | each("draft prerelease", False)
    own = {"html_url": f"{URL}/{REPO}/releases/tag/{asked['tag_name']}", "author": user(author)}
    return fixed | each("created_at published_at", now()) | own | {"assets": []} | asked


def error(message, *details):
    """`details` are messages, as a 422 lists them."""
    listed = {"errors": [{"code": "custom", "message": each} for each in details]}
    return {"message": message, "documentation_url": URL} | (listed if details else {})
