"""Branch rules: what a ruleset looks like, and how it makes GitHub refuse a merge."""

LINEAR_HISTORY = {"type": "required_linear_history"}
MERGE_QUEUE = {"type": "merge_queue"}
REQUIRED_CHECKS = {
    "type": "required_status_checks",
    "parameters": {
        "required_status_checks": [{"context": "gates"}],
        "strict_required_status_checks_policy": False,
    },
}
_SETTINGS = {
    "merge": ("allow_merge_commit", "Merge commits"),
    "squash": ("allow_squash_merge", "Squash merges"),
    "rebase": ("allow_rebase_merge", "Rebase merges"),
}
_FLAGS = """dismiss_stale_reviews_on_push require_code_owner_review require_last_push_approval
required_review_thread_resolution"""


def only_methods(*methods):
    parameters = dict.fromkeys(_FLAGS.split(), False) | {"required_approving_review_count": 0}
    return {"type": "pull_request", "parameters": parameters | {"allowed_merge_methods": methods}}


def violation(settings, rules, method):
    """Why GitHub refuses a direct merge by this method, or None."""
    if MERGE_QUEUE in rules:
        return "Repository rule violations found\n\nChanges must be made through the merge queue"
    key, name = _SETTINGS[method]
    lists = [rule.get("parameters", {}).get("allowed_merge_methods", [method]) for rule in rules]
    is_allowed = settings.get(key, True) and all(method in each for each in lists)
    if not is_allowed or (method == "merge" and LINEAR_HISTORY in rules):
        return f"{name} are not allowed on this repository."
    return None
