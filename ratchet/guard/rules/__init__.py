"""The built-in rules, a module each. `objections(call)` yields an action and a message."""
