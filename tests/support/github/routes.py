"""The REST calls that the stand-in answers. Each takes the hub, the call and its path's parts."""

import re
from typing import NamedTuple

from tests.support.github import shapes
from tests.support.github.hub import Refusal

ROUTES = []


class Call(NamedTuple):
    login: str
    query: dict
    body: dict


class Paged(NamedTuple):
    """A list that comes a page at a time: bare, or as the key `under` of the object `around`."""

    entries: list
    under: str | None = None
    around: dict | None = None


class Download(NamedTuple):
    """Plain text, to which the reply redirects."""

    text: str


def route(method, pattern, status=200):
    def add(function):
        root = "" if pattern == "/user" else f"/repos/{shapes.REPO}"
        ROUTES.append((method, re.compile(root + pattern), status, function))
        return function

    return add


def found(thing):
    if thing is None:
        raise Refusal(404, "Not Found")
    return thing


@route("GET", "/user")
def user(hub, call):
    if call.login.endswith("[bot]"):
        raise Refusal(403, "Resource not accessible by integration")
    return shapes.profile(call.login)


@route("GET", "")
def repository(hub, call):
    return shapes.repository() | hub.settings


@route("GET", "/collaborators/([^/]+)/permission")
def permission(hub, call, login):
    role = hub.permissions.get(login, "none" if login.endswith("[bot]") else "read")
    return {"permission": role, "role_name": role, "user": shapes.user(login) | {"role_name": role}}


@route("GET", r"/actions/secrets/(\w+)")
def secret(hub, call, name):
    if hub.permissions.get(call.login) != "admin":
        raise Refusal(403, "Resource not accessible by personal access token")
    return found({"name": name} | shapes.dated() if name in hub.secrets else None)


@route("GET", "/actions/permissions/workflow")
def workflow_permissions(hub, call):
    if hub.permissions.get(call.login) != "admin":
        raise Refusal(403, "Must have admin rights to Repository.")
    may_open = {"can_approve_pull_request_reviews": hub.actions_may_open_pulls}
    return {"default_workflow_permissions": "read"} | may_open


@route("GET", "/rules/branches/(.+)")
def branch_rules(hub, call, branch):
    return Paged(hub.rules if branch == "main" else [])


@route("GET", "/labels/(.+)")
def label(hub, call, name):
    return found(hub.labels.get(name.lower()))


@route("POST", "/labels", 201)
def create_label(hub, call):
    if call.body["name"].lower() in hub.labels:
        raise Refusal(422, "Validation Failed", "already_exists")
    return hub.labels.setdefault(call.body["name"].lower(), shapes.label(**call.body))


@route("GET", "/issues")
def issues(hub, call):
    state = call.query.get("state", "open")
    listed = [issue for issue in hub.issues.values() if state in ("all", issue["state"])]
    listed = [issue for issue in listed if issue["number"] not in hub.unlisted]
    wanted = set(filter(None, call.query.get("labels", "").split(",")))
    listed = [issue for issue in listed if wanted <= set(hub.label_names(issue["number"]))]
    return Paged(listed if call.query.get("direction") == "asc" else listed[::-1])


@route("POST", "/issues", 201)
def create_issue(hub, call):
    return hub.issue(hub.open_issue(**call.body, by=call.login))


@route("GET", r"/issues/(\d+)")
def issue(hub, call, number):
    return hub.issue(number)


@route("PATCH", r"/issues/(\d+)")
def edit_issue(hub, call, number):
    hub.issue(number).update({key: call.body[key] for key in ("title", "body") if key in call.body})
    if "labels" in call.body:
        hub.set_labels(number, call.body["labels"], call.login)
    if "state" in call.body:
        (hub.close if call.body["state"] == "closed" else hub.reopen)(int(number), by=call.login)
    return hub.issue(number)


@route("PUT", r"/issues/(\d+)/labels")
def set_labels(hub, call, number):
    return hub.set_labels(number, call.body["labels"], call.login)


@route("POST", r"/issues/(\d+)/labels")
def add_labels(hub, call, number):
    return hub.set_labels(number, hub.label_names(number) + call.body["labels"], call.login)


@route("DELETE", r"/issues/(\d+)/labels/(.+)")
def remove_label(hub, call, number, name):
    if name not in hub.label_names(number):
        raise Refusal(404, "Label does not exist")
    return hub.set_labels(number, [n for n in hub.label_names(number) if n != name], call.login)


@route("POST", r"/issues/(\d+)/assignees", 201)
def assign(hub, call, number):
    unassign(hub, call, number)["assignees"].extend(map(shapes.user, call.body["assignees"]))
    return hub.issue(number)


@route("DELETE", r"/issues/(\d+)/assignees")
def unassign(hub, call, number):
    issue = hub.issue(number)
    issue["assignees"] = [u for u in issue["assignees"] if u["login"] not in call.body["assignees"]]
    return issue


@route("GET", r"/issues/(\d+)/comments")
def comments(hub, call, number):
    return Paged(hub.comments[hub.issue(number)["number"]])


@route("POST", r"/issues/(\d+)/comments", 201)
def comment(hub, call, number):
    return hub.comment(number, call.body["body"], call.login)


@route("GET", r"/issues/(\d+)/timeline")
def timeline(hub, call, number):
    return Paged(hub.events[hub.issue(number)["number"]])


@route("GET", "/pulls")
def pulls(hub, call):
    asked = call.query
    return Paged(hub.find_pulls(asked.get("state", "open"), asked.get("head"), asked.get("base")))


@route("POST", "/pulls", 201)
def create_pull(hub, call):
    asked = dict(call.body)
    return pull(hub, call, hub.open_pull(asked.pop("head"), **asked, by=call.login))


@route("GET", r"/pulls/(\d+)")
def pull(hub, call, number):
    listed, state = hub.pull(int(number)), hub.reported_merge_state(int(number))
    mergeable = None if state == "unknown" else state != "dirty"
    return listed | shapes.pull_details(bool(listed["merged_at"]), mergeable, state)


@route("PATCH", r"/pulls/(\d+)")
def edit_pull(hub, call, number):
    return pull(hub, call, edit_issue(hub, call, number)["number"])


@route("GET", r"/pulls/(\d+)/reviews")
def reviews(hub, call, number):
    return Paged(hub.reviews[hub.pull(int(number))["number"]])


@route("GET", r"/pulls/(\d+)/comments")
def line_comments(hub, call, number):
    return Paged(hub.line_comments[hub.pull(int(number))["number"]])


@route("PUT", r"/pulls/(\d+)/merge")
def merge(hub, call, number):
    method = call.body.get("merge_method", "merge")
    sha = hub.merge(int(number), call.body.get("sha"), method, call.login)
    return {"merged": True, "message": "Pull Request successfully merged", "sha": sha}


@route("PUT", r"/pulls/(\d+)/merge-async", 202)
def enqueue(hub, call, number):
    head = hub.pull(int(number))["head"]["sha"]
    if call.body["sha"] == head and int(number) not in hub.merge_queue:
        hub.enqueue(int(number), call.login)
    details = {"message": "Merge request enqueued.", "uuid": "1", "merge_method": "default"}
    details |= {"merge_action": call.body["merge_action"], "expected_head_sha": call.body["sha"]}
    return {"status": "pending", "details": details}


@route("PUT", r"/pulls/(\d+)/update-branch", 202)
def update_branch(hub, call, number):
    hub.update_branch(int(number), call.body.get("expected_head_sha"))
    return {"message": "Updating pull request branch.", "url": shapes.URL}


@route("POST", "/actions/workflows/([^/]+)/dispatches", 204)
def dispatch(hub, call, workflow):
    source = found(hub.bare.git("show", f"{call.body['ref']}:.github/workflows/{workflow}"))
    if "workflow_dispatch:" not in source:
        raise Refusal(422, "Workflow does not have 'workflow_dispatch' trigger")
    hub.dispatches.append((workflow, call.body["ref"]))


@route("GET", r"/commits/(\w+)/check-runs")
def check_runs(hub, call, sha):
    return Paged(hub.checks[sha][::-1], "check_runs", {"total_count": len(hub.checks[sha])})


@route("GET", r"/commits/(\w+)/status")
def combined_status(hub, call, sha):
    statuses = list(hub.statuses[sha].values())
    return Paged(statuses, "statuses", shapes.combined_status(sha, statuses))


@route("GET", r"/actions/jobs/(\d+)/logs", 302)
def job_log(hub, call, job):
    return Download(found(hub.job_logs.get(int(job))))


@route("GET", "/branches")
def branches(hub, call):
    return Paged(
        [
            {"name": ref.removeprefix("refs/heads/"), "commit": shapes.pointer(sha)}
            | {"protected": False}
            for ref, sha in hub.bare.refs("refs/heads/").items()
        ]
    )


@route("GET", "/git/ref/(.+)")
def ref(hub, call, name):
    return shapes.ref(f"refs/{name}", found(hub.bare.sha(f"refs/{name}")))


@route("GET", "/git/matching-refs/(.+)")
def matching_refs(hub, call, prefix):
    return [shapes.ref(*each) for each in hub.bare.refs(f"refs/{prefix}").items()]


@route("POST", "/git/refs", 201)
def create_ref(hub, call):
    name, sha = call.body["ref"], call.body["sha"]
    if not hub.bare.move(name, sha):
        taken = hub.bare.sha(name)
        raise Refusal(422, "Reference already exists" if taken else "Reference update failed")
    return shapes.ref(name, sha)


@route("DELETE", "/git/refs/heads/(.+)", 204)
def delete_ref(hub, call, branch):
    if not hub.bare.tip(branch):
        raise Refusal(422, "Reference does not exist")
    for each in hub.find_pulls("open", f"{shapes.OWNER}:{branch}"):
        hub.close(each["number"], by=call.login)
    hub.bare.git("update-ref", "-d", f"refs/heads/{branch}")


@route("GET", "/commits")
def commits(hub, call):
    return Paged(found(hub.bare.log(call.query.get("sha", "main"))))


@route("GET", r"/compare/(.+)\.\.\.(.+)")
def compare(hub, call, base, head):
    theirs, ours = found(hub.bare.log(base)), found(hub.bare.log(head))
    ahead = [commit for commit in ours if commit not in theirs]
    shared = [commit for commit in ours if commit in theirs]
    around = shapes.comparison(theirs[0], shared[0], len(ahead), len(theirs) - len(shared))
    return Paged(ahead[::-1], "commits", around)


@route("GET", "/tags")
def tags(hub, call):
    listed = hub.bare.refs("refs/tags/").items()
    return Paged([shapes.tag(ref.removeprefix("refs/tags/"), sha) for ref, sha in listed])


@route("POST", "/releases", 201)
def create_release(hub, call):
    tag = call.body["tag_name"]
    if tag in hub.releases:
        raise Refusal(422, "Validation Failed", "already_exists")
    hub.bare.move(f"refs/tags/{tag}", call.body["target_commitish"])
    return hub.releases.setdefault(tag, shapes.release(next(hub.ids), call.login, call.body))


@route("GET", "/releases/tags/(.+)")
def release(hub, call, tag):
    return found(hub.releases.get(tag))
