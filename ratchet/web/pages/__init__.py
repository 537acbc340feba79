"""One module for each page. `web.app` imports them all, which registers their routes."""
