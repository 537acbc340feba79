CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE events (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	at TEXT NOT NULL, 
	repo TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	session TEXT NOT NULL, 
	agent TEXT, 
	data TEXT NOT NULL, 
	CONSTRAINT events_id_is_positive CHECK (id > 0)
);
CREATE INDEX events_by_subject ON events (repo, subject);
CREATE TRIGGER events_refuse_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_refuse_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_refuse_replace BEFORE INSERT ON events WHEN EXISTS (SELECT 1 FROM events WHERE id = NEW.id) BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	repo TEXT NOT NULL, 
	status TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	archived INTEGER NOT NULL, 
	parent INTEGER, 
	session TEXT, 
	claim_event INTEGER, 
	holder_wrote_at TEXT, 
	returned_from TEXT, 
	worktree TEXT, 
	title TEXT NOT NULL, 
	handoff_at TEXT, 
	handoff TEXT, 
	body TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX tasks_by_age ON tasks (repo, archived);
CREATE INDEX tasks_by_status ON tasks (repo, archived, status);
CREATE INDEX tasks_by_urgency ON tasks (repo, archived, status, priority);
CREATE INDEX tasks_by_holder ON tasks (session, status);
CREATE INDEX tasks_in_progress ON tasks (repo, session) WHERE status = 'in_progress';
CREATE INDEX tasks_returned ON tasks (returned_from) WHERE returned_from IS NOT NULL;
CREATE TABLE checklist (
	task INTEGER NOT NULL, 
	n INTEGER NOT NULL, 
	done INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	proof TEXT, 
	PRIMARY KEY (task, n)
)
 WITHOUT ROWID

;
CREATE TABLE task_tags (
	task INTEGER NOT NULL, 
	tag TEXT NOT NULL, 
	PRIMARY KEY (task, tag)
)
 WITHOUT ROWID

;
CREATE INDEX task_tags_by_tag ON task_tags (tag);
CREATE TABLE task_order (
	task INTEGER NOT NULL, 
	earlier INTEGER NOT NULL, 
	PRIMARY KEY (task, earlier)
)
 WITHOUT ROWID

;
CREATE INDEX task_order_by_earlier ON task_order (earlier);
CREATE TABLE passages (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE VIRTUAL TABLE passage_index USING fts5(text, content = passages, content_rowid = id, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2');
CREATE TRIGGER passages_insert AFTER insert ON passages BEGIN INSERT INTO passage_index (rowid, text) VALUES (NEW.id, NEW.text); END;
CREATE TRIGGER passages_delete AFTER delete ON passages BEGIN INSERT INTO passage_index (passage_index, rowid, text) VALUES ('delete', OLD.id, OLD.text); END;
CREATE TRIGGER passages_update AFTER update ON passages BEGIN INSERT INTO passage_index (passage_index, rowid, text) VALUES ('delete', OLD.id, OLD.text);INSERT INTO passage_index (rowid, text) VALUES (NEW.id, NEW.text); END;
CREATE TABLE sessions (
	id TEXT NOT NULL, 
	repo TEXT NOT NULL, 
	folder TEXT, 
	worktree TEXT, 
	branch TEXT, 
	transcript TEXT, 
	transcript_bytes INTEGER, 
	host TEXT, 
	host_session TEXT, 
	process TEXT, 
	mode TEXT, 
	launcher TEXT, 
	started_at TEXT NOT NULL, 
	signal_at TEXT NOT NULL, 
	ended_at TEXT, 
	start_event INTEGER NOT NULL, 
	prompt_event INTEGER NOT NULL, 
	refusal_event INTEGER NOT NULL, 
	PRIMARY KEY (id)
)
 WITHOUT ROWID

;
CREATE INDEX sessions_by_process ON sessions (process, start_event);
CREATE TABLE subagents (
	session TEXT NOT NULL, 
	id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	task INTEGER, 
	transcript TEXT, 
	started_at TEXT NOT NULL, 
	stopped_at TEXT, 
	PRIMARY KEY (session, id)
)
 WITHOUT ROWID

;
CREATE TABLE ledgers (
	repo TEXT NOT NULL, 
	gen INTEGER NOT NULL, 
	rev INTEGER NOT NULL, 
	ledger_rev INTEGER NOT NULL, 
	PRIMARY KEY (repo)
)
 WITHOUT ROWID

;
CREATE TABLE records (
	first_event INTEGER NOT NULL, 
	last_event INTEGER NOT NULL, 
	repo TEXT NOT NULL, 
	gen INTEGER NOT NULL, 
	collection TEXT NOT NULL, 
	id TEXT NOT NULL, 
	status TEXT, 
	data TEXT NOT NULL, 
	PRIMARY KEY (first_event)
);
CREATE UNIQUE INDEX records_by_id ON records (repo, gen, collection, id);
CREATE INDEX records_by_age ON records (repo, gen, collection);
CREATE INDEX records_by_status ON records (repo, gen, collection, status);
INSERT INTO alembic_version VALUES ('0002');
INSERT INTO events VALUES (1, '2026-12-25T16:05:48.778Z', '/scratch/home/demo', 'evidence', 'evidence.created', 'terminal', NULL, '{"collection": "operations", "id": "created", "set": {}, "task": null, "gen": 1, "rev": 0, "ledgerRev": 0}');
INSERT INTO events VALUES (2, '2026-12-25T16:05:48.824Z', '/scratch/home/demo', 'T-0001', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-a -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build a"}');
INSERT INTO events VALUES (3, '2026-12-25T16:05:48.827Z', '/scratch/home/demo', 'T-0002', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-b -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build b"}');
INSERT INTO events VALUES (4, '2026-12-25T16:05:48.830Z', '/scratch/home/demo', 'T-0003', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-c -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build c"}');
INSERT INTO events VALUES (5, '2026-12-25T16:05:48.834Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (6, '2026-12-25T16:05:48.837Z', '/scratch/home/demo', 'T-0002', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (7, '2026-12-25T16:05:48.840Z', '/scratch/home/demo', 'T-0003', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (8, '2026-12-25T16:05:49.024Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 1, "ref": "T-0001", "owner": "herd-5c3d275a-1", "adapter": "script", "process": "18601 359236 vm/pid:[4026531836]", "boot": "cec993c9-d2c3-40e2-b101-cacb74bc953f", "log": "/scratch/home/demo/.ratchet/logs/issue-1-20261225T160549Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (9, '2026-12-25T16:05:49.035Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 2, "ref": "T-0002", "owner": "herd-3a7582b0-2", "adapter": "script", "process": "18608 359237 vm/pid:[4026531836]", "boot": "cec993c9-d2c3-40e2-b101-cacb74bc953f", "log": "/scratch/home/demo/.ratchet/logs/issue-2-20261225T160549Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (10, '2026-12-25T16:05:49.052Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "owner": "herd-075cb073-3", "adapter": "script", "process": "18614 359238 vm/pid:[4026531836]", "boot": "cec993c9-d2c3-40e2-b101-cacb74bc953f", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261225T160549Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (11, '2026-12-25T16:05:49.136Z', '/scratch/home/demo', 'T-0002', 'delivery.claim', 'herd-3a7582b0-2', NULL, '{"text": "Claimed by herd-3a7582b0-2.", "owner": "herd-3a7582b0-2"}');
INSERT INTO events VALUES (12, '2026-12-25T16:05:49.137Z', '/scratch/home/demo', 'T-0002', 'task.claimed', 'herd-3a7582b0-2', NULL, '{"previous": null}');
INSERT INTO events VALUES (13, '2026-12-25T16:05:49.137Z', '/scratch/home/demo', 'T-0002', 'task.status', 'herd-3a7582b0-2', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (14, '2026-12-25T16:05:49.166Z', '/scratch/home/demo', 'T-0002', 'task.bound', 'herd-3a7582b0-2', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-2"}');
INSERT INTO events VALUES (15, '2026-12-25T16:05:49.178Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'herd-5c3d275a-1', NULL, '{"text": "Claimed by herd-5c3d275a-1.", "owner": "herd-5c3d275a-1"}');
INSERT INTO events VALUES (16, '2026-12-25T16:05:49.178Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'herd-5c3d275a-1', NULL, '{"previous": null}');
INSERT INTO events VALUES (17, '2026-12-25T16:05:49.178Z', '/scratch/home/demo', 'T-0001', 'task.status', 'herd-5c3d275a-1', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (18, '2026-12-25T16:05:49.211Z', '/scratch/home/demo', 'T-0003', 'delivery.claim', 'herd-075cb073-3', NULL, '{"text": "Claimed by herd-075cb073-3.", "owner": "herd-075cb073-3"}');
INSERT INTO events VALUES (19, '2026-12-25T16:05:49.211Z', '/scratch/home/demo', 'T-0003', 'task.claimed', 'herd-075cb073-3', NULL, '{"previous": null}');
INSERT INTO events VALUES (20, '2026-12-25T16:05:49.211Z', '/scratch/home/demo', 'T-0003', 'task.status', 'herd-075cb073-3', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (21, '2026-12-25T16:05:49.229Z', '/scratch/home/demo', 'T-0001', 'task.bound', 'herd-5c3d275a-1', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-1"}');
INSERT INTO events VALUES (22, '2026-12-25T16:05:49.253Z', '/scratch/home/demo', 'T-0003', 'task.bound', 'herd-075cb073-3', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-3"}');
INSERT INTO events VALUES (23, '2026-12-25T16:05:49.276Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 1, "owner": "herd-5c3d275a-1", "ref": "T-0001"}');
INSERT INTO events VALUES (24, '2026-12-25T16:05:49.283Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 2, "owner": "herd-3a7582b0-2", "ref": "T-0002"}');
INSERT INTO events VALUES (25, '2026-12-25T16:05:49.286Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 3, "owner": "herd-075cb073-3", "ref": "T-0003"}');
INSERT INTO events VALUES (26, '2026-12-25T16:05:49.290Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 3, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0003"}');
INSERT INTO events VALUES (27, '2026-12-25T16:05:49.302Z', '/scratch/home/demo', 'T-0003', 'delivery.attempt', 'terminal', NULL, '{"text": "Attempt 1 ended: The herd''s worker exited cleanly without submitting.", "attempt": 1, "owner": "herd-075cb073-3", "gate": null, "reason": "The herd''s worker exited cleanly without submitting."}');
INSERT INTO events VALUES (28, '2026-12-25T16:05:49.312Z', '/scratch/home/demo', 'T-0001', 'delivery.heartbeat', 'herd-5c3d275a-1', NULL, '{"text": "herd-5c3d275a-1 is still at work on this."}');
INSERT INTO events VALUES (29, '2026-12-25T16:05:49.335Z', '/scratch/home/demo', 'T-0003', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "ready", "why": "The herd''s worker exited cleanly without submitting."}');
INSERT INTO events VALUES (30, '2026-12-25T16:05:49.342Z', '/scratch/home/demo', 'herd', 'herd.escalation', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261225T160549Z-1.log", "givesUp": true, "key": "clean-exit:/scratch/home/demo/.ratchet/logs/issue-3-20261225T160549Z-1.log", "what": "Its worker exited cleanly without submitting.", "action": "Read the log and remove the cause, then run `ratchet herd run --issue 3`."}');
INSERT INTO events VALUES (31, '2026-12-25T16:05:49.345Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 1, "ending": "crash", "exitCode": 7, "usage": {}, "ref": "T-0001"}');
INSERT INTO events VALUES (32, '2026-12-25T16:05:49.362Z', '/scratch/home/demo', 'herd', 'herd.resume', 'terminal', NULL, '{"issue": 1, "ref": "T-0001", "owner": "herd-5c3d275a-1", "adapter": "script", "process": "18681 359269 vm/pid:[4026531836]", "boot": "cec993c9-d2c3-40e2-b101-cacb74bc953f", "log": "/scratch/home/demo/.ratchet/logs/issue-1-20261225T160549Z-2.log", "claims": 1, "retries": 1, "answers": []}');
INSERT INTO events VALUES (33, '2026-12-25T16:05:49.444Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'herd-5c3d275a-1', NULL, '{"text": "Claimed by herd-5c3d275a-1.", "owner": "herd-5c3d275a-1"}');
INSERT INTO events VALUES (34, '2026-12-25T16:05:49.445Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'herd-5c3d275a-1', NULL, '{"previous": "herd-5c3d275a-1"}');
INSERT INTO events VALUES (35, '2026-12-25T16:05:49.550Z', '/scratch/home/demo', 'T-0001', 'checklist.done', 'herd-5c3d275a-1', NULL, '{"n": 1, "text": "it works"}');
INSERT INTO events VALUES (36, '2026-12-25T16:05:49.569Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 1, "owner": "herd-5c3d275a-1", "ref": "T-0001"}');
INSERT INTO events VALUES (37, '2026-12-25T16:05:49.741Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'herd-5c3d275a-1', NULL, '{"collection": "runs", "id": "run-1", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "61702e9dd36c0cf0491e41223282d7bb3618e06a", "status": "pass"}, "task": "T-0001", "gen": 1, "rev": 1, "ledgerRev": 0}');
INSERT INTO events VALUES (38, '2026-12-25T16:05:49.769Z', '/scratch/home/demo', 'T-0001', 'delivery.submission', 'herd-5c3d275a-1', NULL, '{"text": "Submitted cacf8822fb7c.", "head": "cacf8822fb7c591300999d48cba27b104047b1ff", "body": "Closes #1\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-1"]}');
INSERT INTO events VALUES (39, '2026-12-25T16:05:49.772Z', '/scratch/home/demo', 'T-0001', 'task.status', 'herd-5c3d275a-1', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (40, '2026-12-25T16:05:49.886Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 1, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0001"}');
INSERT INTO events VALUES (41, '2026-12-25T16:05:49.910Z', '/scratch/home/demo', 'herd', 'herd.pr-detected', 'terminal', NULL, '{"issue": 1, "pr": 1, "url": null, "head": "cacf8822fb7c591300999d48cba27b104047b1ff", "ref": "T-0001"}');
INSERT INTO events VALUES (42, '2026-12-25T16:05:49.956Z', '/scratch/home/demo', 'T-0001', 'task.review', 'terminal', NULL, '{"verdict": "changes", "text": "Handle the empty file.", "by": "owner", "content": "61702e9dd36c0cf0491e41223282d7bb3618e06a", "base": "b121ac751bbf7d3992af0c1bc0c97d325bf8b36f", "branch": "agent/issue-1", "head": "cacf8822fb7c591300999d48cba27b104047b1ff", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (43, '2026-12-25T16:05:50.116Z', '/scratch/home/demo', 'T-0001', 'task.edited', 'terminal', NULL, '{"text": "tags +rework", "tags": ["rework"]}');
INSERT INTO events VALUES (44, '2026-12-25T16:05:50.117Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "review", "to": "in_progress", "why": "owner asked for changes."}');
INSERT INTO events VALUES (45, '2026-12-25T16:05:50.120Z', '/scratch/home/demo', 'T-0001', 'delivery.rework', 'terminal', NULL, '{"text": "owner asked for changes.", "reviews": ["42"]}');
INSERT INTO events VALUES (46, '2026-12-25T16:05:50.149Z', '/scratch/home/demo', 'herd', 'herd.rework', 'terminal', NULL, '{"issue": 1, "ref": "T-0001", "owner": "herd-5c3d275a-1", "adapter": "script", "process": "18749 359348 vm/pid:[4026531836]", "boot": "cec993c9-d2c3-40e2-b101-cacb74bc953f", "log": "/scratch/home/demo/.ratchet/logs/issue-1-20261225T160550Z-1.log", "claims": 2, "retries": 2, "answers": ["review:42"]}');
INSERT INTO events VALUES (47, '2026-12-25T16:05:50.237Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'herd-5c3d275a-1', NULL, '{"text": "Claimed by herd-5c3d275a-1.", "owner": "herd-5c3d275a-1"}');
INSERT INTO events VALUES (48, '2026-12-25T16:05:50.237Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'herd-5c3d275a-1', NULL, '{"previous": "herd-5c3d275a-1"}');
INSERT INTO events VALUES (49, '2026-12-25T16:05:50.367Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 1, "owner": "herd-5c3d275a-1", "ref": "T-0001"}');
INSERT INTO events VALUES (50, '2026-12-25T16:05:50.432Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'herd-5c3d275a-1', NULL, '{"collection": "runs", "id": "run-2", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "b0a821fade7fcb7b5ddee1d536f31621dc240efb", "status": "pass"}, "task": "T-0001", "gen": 1, "rev": 2, "ledgerRev": 0}');
INSERT INTO events VALUES (51, '2026-12-25T16:05:50.458Z', '/scratch/home/demo', 'T-0001', 'delivery.submission', 'herd-5c3d275a-1', NULL, '{"text": "Submitted 5e5047e37013.", "head": "5e5047e370139e34d631e24c663084c1aa487cb4", "body": "Closes #1\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-2"]}');
INSERT INTO events VALUES (52, '2026-12-25T16:05:50.460Z', '/scratch/home/demo', 'T-0001', 'task.edited', 'herd-5c3d275a-1', NULL, '{"text": "tags -rework", "tags": []}');
INSERT INTO events VALUES (53, '2026-12-25T16:05:50.460Z', '/scratch/home/demo', 'T-0001', 'task.status', 'herd-5c3d275a-1', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (54, '2026-12-25T16:05:50.471Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 1, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0001"}');
INSERT INTO events VALUES (55, '2026-12-25T16:05:50.490Z', '/scratch/home/demo', 'herd', 'herd.pr-detected', 'terminal', NULL, '{"issue": 1, "pr": 1, "url": null, "head": "5e5047e370139e34d631e24c663084c1aa487cb4", "ref": "T-0001"}');
INSERT INTO events VALUES (56, '2026-12-25T16:05:50.527Z', '/scratch/home/demo', 'herd', 'herd.worker-kill', 'terminal', NULL, '{"issue": 2, "reason": "interrupted", "ref": "T-0002"}');
INSERT INTO events VALUES (57, '2026-12-25T16:05:50.530Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 2, "ending": "interrupted", "exitCode": -15, "usage": {}, "ref": "T-0002"}');
INSERT INTO events VALUES (58, '2026-12-25T16:05:50.573Z', '/scratch/home/demo', 'T-0001', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "Good.", "by": "owner", "content": "b0a821fade7fcb7b5ddee1d536f31621dc240efb", "base": "b121ac751bbf7d3992af0c1bc0c97d325bf8b36f", "branch": "agent/issue-1", "head": "5e5047e370139e34d631e24c663084c1aa487cb4", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (59, '2026-12-25T16:05:50.644Z', '/scratch/home/demo', 'T-0001', 'delivery.merge-failed', 'terminal', NULL, '{"text": "Not merged: It conflicts with main. Merge main into it, and submit again.", "sha": "5e5047e370139e34d631e24c663084c1aa487cb4"}');
INSERT INTO events VALUES (60, '2026-12-25T16:05:50.652Z', '/scratch/home/demo', 'T-0001', 'delivery.attempt', 'terminal', NULL, '{"text": "Attempt 1 ended: Die Datei ist gr\u00f6\u00dfer als 1 GB \ud83d\ude42", "attempt": 1, "owner": "herd-5c3d275a-1", "gate": null, "reason": "Die Datei ist gr\u00f6\u00dfer als 1 GB \ud83d\ude42"}');
INSERT INTO events VALUES (61, '2026-12-25T16:05:50.672Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "review", "to": "ready", "why": "Die Datei ist gr\u00f6\u00dfer als 1 GB \ud83d\ude42"}');
INSERT INTO events VALUES (62, '2026-12-25T16:05:50.692Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'terminal', NULL, '{"text": "Claimed by ann.", "owner": "ann"}');
INSERT INTO events VALUES (63, '2026-12-25T16:05:50.692Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'terminal', NULL, '{"previous": null}');
INSERT INTO events VALUES (64, '2026-12-25T16:05:50.692Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (65, '2026-12-25T16:05:50.865Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-3", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "f5a257a02be5e94e9d32417c226007ca75c11dac", "status": "pass"}, "task": "T-0001", "gen": 1, "rev": 3, "ledgerRev": 0}');
INSERT INTO events VALUES (66, '2026-12-25T16:05:50.895Z', '/scratch/home/demo', 'T-0001', 'delivery.submission', 'terminal', NULL, '{"text": "Submitted 666d374347c8.", "head": "666d374347c8fbada118c43b205e24e3b5a9c62a", "body": "Closes #1\n\nWhat was done.\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-3"]}');
INSERT INTO events VALUES (67, '2026-12-25T16:05:50.899Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (68, '2026-12-25T16:05:50.940Z', '/scratch/home/demo', 'T-0001', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "Good.", "by": "owner", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac", "base": "b121ac751bbf7d3992af0c1bc0c97d325bf8b36f", "branch": "agent/issue-1", "head": "666d374347c8fbada118c43b205e24e3b5a9c62a", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (69, '2026-12-25T16:05:51.042Z', '/scratch/home/demo', 'T-0001', 'delivery.landed', 'terminal', NULL, '{"text": "Merged as 91287ad47078.", "commit": "91287ad470780a9f4429c65448af7be05267dfd1"}');
INSERT INTO events VALUES (70, '2026-12-25T16:05:51.042Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "review", "to": "done", "why": "merged as 91287ad47078", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac"}');
INSERT INTO events VALUES (71, '2026-12-25T16:05:51.045Z', '/scratch/home/demo', 'T-0001', 'delivery.merge', 'terminal', NULL, '{"text": "Merged 666d374347c8, of normal risk, approved by owner.", "sha": "666d374347c8fbada118c43b205e24e3b5a9c62a", "commit": "91287ad470780a9f4429c65448af7be05267dfd1", "tier": "normal", "checks": ["unbroken"], "verdict": {"approvedBy": ["owner"]}}');
INSERT INTO events VALUES (72, '2026-12-25T16:05:51.050Z', '/scratch/home/demo', 'T-0004', 'task.created', 'terminal', NULL, '{"after": [], "body": "## Acceptance criteria\n\n- [ ] it works", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "No plan made this"}');
INSERT INTO events VALUES (73, '2026-12-25T16:05:51.054Z', '/scratch/home/demo', 'T-0004', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (74, '2026-12-25T16:05:51.092Z', '/scratch/home/demo', 'T-0004', 'delivery.skipped', 'terminal', NULL, '{"text": "No unattended agent was started. T-0004 has no plan file. Write one, or work on the item by hand.", "reason": "T-0004 has no plan file. Write one, or work on the item by hand."}');
INSERT INTO events VALUES (75, '2026-12-25T16:05:51.132Z', '/scratch/home/demo', 'evidence', 'evidence.state.set', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"objective": "An earlier one"}, "task": null, "gen": 1, "rev": 4, "ledgerRev": 0}');
INSERT INTO events VALUES (76, '2026-12-25T16:05:51.137Z', '/scratch/home/demo', 'evidence', 'evidence.reset', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"reset": {"owner": "me", "reason": "A new start"}, "cleanRev": 5}, "task": null, "gen": 2, "rev": 5, "ledgerRev": 0}');
INSERT INTO events VALUES (77, '2026-12-25T16:05:51.140Z', '/scratch/home/demo', 'evidence', 'evidence.state.set', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"objective": "Parse fast"}, "task": null, "gen": 2, "rev": 6, "ledgerRev": 0}');
INSERT INTO events VALUES (78, '2026-12-25T16:05:51.144Z', '/scratch/home/demo', 'evidence', 'evidence.ledger.updated', 'terminal', NULL, '{"collection": "features", "id": "feat-1", "set": {"area": "", "workflow": "", "routes": [], "status": "discovered", "name": "Parsing"}, "task": null, "gen": 2, "rev": 6, "ledgerRev": 1}');
INSERT INTO events VALUES (79, '2026-12-25T16:05:51.148Z', '/scratch/home/demo', 'evidence', 'evidence.state.appended', 'terminal', NULL, '{"collection": "assumptions", "id": "asm-1", "set": {"text": "It is UTF-8", "killTest": "Try UTF-16", "status": "untested", "evidence": ""}, "task": null, "gen": 2, "rev": 7, "ledgerRev": 1}');
INSERT INTO events VALUES (80, '2026-12-25T16:05:51.153Z', '/scratch/home/demo', 'evidence', 'evidence.assumption.closed', 'terminal', NULL, '{"collection": "assumptions", "id": "asm-1", "set": {"status": "killed", "evidence": "It is not"}, "task": null, "gen": 2, "rev": 8, "ledgerRev": 1}');
INSERT INTO events VALUES (81, '2026-12-25T16:05:51.157Z', '/scratch/home/demo', 'evidence', 'evidence.state.appended', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-1", "set": {"text": "Who reads it?", "status": "open", "evidence": ""}, "task": null, "gen": 2, "rev": 9, "ledgerRev": 1}');
INSERT INTO events VALUES (82, '2026-12-25T16:05:51.161Z', '/scratch/home/demo', 'evidence', 'evidence.state.appended', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-2", "set": {"text": "How large?", "status": "open", "evidence": ""}, "task": null, "gen": 2, "rev": 10, "ledgerRev": 1}');
INSERT INTO events VALUES (83, '2026-12-25T16:05:51.166Z', '/scratch/home/demo', 'evidence', 'evidence.loop.closed', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-1", "set": {"status": "closed", "evidence": "Asked"}, "task": null, "gen": 2, "rev": 11, "ledgerRev": 1}');
INSERT INTO events VALUES (84, '2026-12-25T16:05:51.170Z', '/scratch/home/demo', 'evidence', 'evidence.loop.parked', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-2", "set": {"status": "parked", "owner": "me", "revisitTrigger": "v2"}, "task": null, "gen": 2, "rev": 12, "ledgerRev": 1}');
INSERT INTO events VALUES (85, '2026-12-25T16:05:51.177Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.added', 'terminal', NULL, '{"collection": "artifacts", "id": "art-1", "set": {"kind": "artifact", "path": "src/app.py", "status": "v0", "holes": [], "revises": null, "title": "src/app.py", "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "rev": 1}, "task": null, "gen": 2, "rev": 13, "ledgerRev": 1}');
INSERT INTO events VALUES (86, '2026-12-25T16:05:51.182Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.revised', 'terminal', NULL, '{"collection": "artifacts", "id": "art-1", "set": {"rev": 2, "title": "The app"}, "task": null, "gen": 2, "rev": 14, "ledgerRev": 1}');
INSERT INTO events VALUES (87, '2026-12-25T16:05:51.188Z', '/scratch/home/demo', 'evidence', 'evidence.defect.added', 'terminal', NULL, '{"collection": "defects", "id": "def-1", "set": {"severity": "medium", "status": "open", "summary": "It breaks", "artifact": "art-1", "feature": null, "repro": "true", "log": [{"at": "2026-12-25T16:05:51.188Z", "status": "open", "note": "filed"}]}, "task": null, "gen": 2, "rev": 15, "ledgerRev": 2}');
INSERT INTO events VALUES (88, '2026-12-25T16:05:51.200Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-1", "set": {"command": "true", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8"}, "task": null, "gen": 2, "rev": 16, "ledgerRev": 2}');
INSERT INTO events VALUES (89, '2026-12-25T16:05:51.202Z', '/scratch/home/demo', 'evidence', 'evidence.defect.changed', 'terminal', NULL, '{"collection": "defects", "id": "def-1", "set": {"status": "resolved", "log": [{"at": "2026-12-25T16:05:51.188Z", "status": "open", "note": "filed"}, {"at": "2026-12-25T16:05:51.202Z", "status": "resolved", "note": "Mended"}], "evidence": "Mended", "proof": "executed", "run": "run-1", "ran": "true"}, "task": null, "gen": 2, "rev": 17, "ledgerRev": 3}');
INSERT INTO events VALUES (90, '2026-12-25T16:05:51.214Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-2", "set": {"command": "true", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8"}, "task": null, "gen": 2, "rev": 18, "ledgerRev": 3}');
INSERT INTO events VALUES (91, '2026-12-25T16:05:51.219Z', '/scratch/home/demo', 'evidence', 'evidence.verdict', 'terminal', NULL, '{"collection": "verdicts", "id": "verdict-1", "set": {"status": "KEEP", "target": "src/app.py", "verdict": "KEEP", "goal": "", "iteration": null, "mode": "code", "pressure": null, "chosenMutation": "", "filesTouched": [], "verification": {"runs": ["run-2"], "manualChecks": [], "result": ""}, "seam": {"testedSeam": "cli", "shipSeam": "cli", "seamMatch": "exact", "evidenceType": null, "method": "", "independentFromBuilderMethod": true, "proxyWarning": null, "waiver": null}, "artifactId": "art-1", "remainingRisks": [], "nextEdge": "", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "runs": ["run-2"], "proof": "executed"}, "task": null, "gen": 2, "rev": 19, "ledgerRev": 3}');
INSERT INTO events VALUES (92, '2026-12-25T16:05:51.222Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.closed', 'terminal', NULL, '{"collection": "artifacts", "id": "art-1", "set": {"status": "closed", "closedHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "closedIn": "/scratch/home/demo", "mainHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "waivedHoles": [], "owner": "", "reason": ""}, "task": null, "gen": 2, "rev": 20, "ledgerRev": 3}');
INSERT INTO events VALUES (93, '2026-12-25T16:05:51.226Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.added', 'terminal', NULL, '{"collection": "artifacts", "id": "art-2", "set": {"kind": "artifact", "path": "README.md", "status": "v0", "holes": [], "revises": null, "title": "README.md", "hash": "bc70e26f40b8816eb177813dda1f5f529a27a4641d45aa19cae2348a8c6a5fe9", "rev": 1}, "task": null, "gen": 2, "rev": 21, "ledgerRev": 3}');
INSERT INTO events VALUES (94, '2026-12-25T16:05:51.229Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.retracted', 'terminal', NULL, '{"collection": "artifacts", "id": "art-2", "set": {"status": "retracted", "reason": "Not needed", "supersededBy": null}, "task": null, "gen": 2, "rev": 22, "ledgerRev": 3}');
INSERT INTO events VALUES (95, '2026-12-25T16:05:52.108Z', '/scratch/home/demo', 'evidence', 'evidence.state.set', 'mcp-1cbf6fc459a8', NULL, '{"collection": "state", "id": "state", "set": {"title": "By a client"}, "task": null, "gen": 2, "rev": 23, "ledgerRev": 3}');
INSERT INTO events VALUES (96, '2026-12-25T16:05:52.109Z', '/scratch/home/demo', 'evidence', 'evidence.operation', 'mcp-1cbf6fc459a8', NULL, '{"collection": "operations", "id": "1e9b4ca691b1489f91604c6caa1ae423", "set": {"tool": "state.set", "argumentHash": "cf22f82dd82ab0a68b9098514c71bae034ec0ddf5b6f0da100acf8114239b399", "result": {"state": {"title": "By a client", "objective": "Parse fast", "bottleneck": "", "phase": "idle", "nextAction": "", "nextCommand": "", "tags": [], "lastCompileAt": null, "checkpoint": null, "dirty": true, "rev": 23, "gen": 2}, "stateRev": 23, "stateGen": 2, "ledgerRev": 3, "ledgerGen": 2}}, "task": null, "gen": 2, "rev": 23, "ledgerRev": 3}');
INSERT INTO events VALUES (97, '2026-12-25T16:05:52.151Z', '/scratch/home/demo', 'evidence', 'evidence.compiled', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"lastCompileAt": "2026-12-25T16:05:52.151Z", "checkpoint": "f5a257a02be5e94e9d32417c226007ca75c11dac", "cleanRev": 24}, "task": null, "gen": 2, "rev": 24, "ledgerRev": 3}');
INSERT INTO events VALUES (98, '2026-12-25T16:05:52.412Z', '/scratch/home/demo', 'loops', 'loop.started', 'terminal', NULL, '{"run": "R-0001", "loop": "torque", "name": "src", "settings": {"path": "src", "description": "", "agent": "shell", "model": null, "clicks": 2, "test_command": "ls src/app.py", "modes": [], "focuses": [], "require_gain": false, "dry_run": false, "destination": "branch", "branch": "ratchet/src-20261225-160552", "started_on": "main", "base": "91287ad470780a9f4429c65448af7be05267dfd1", "score": 64, "scan": {"score": 64, "files": 1, "lines": 2, "categories": [{"name": "Code Quality", "points": 24, "max": 24, "checks": [{"name": "function length", "points": 6, "max": 6, "applies": true, "detail": "2 lines on average"}, {"name": "line length", "points": 6, "max": 6, "applies": true, "detail": "0 long lines"}, {"name": "dead code", "points": 6, "max": 6, "applies": true, "detail": "0 commented-out lines, 0 TODOs"}, {"name": "duplication", "points": 6, "max": 6, "applies": true, "detail": "0 repeated lines"}]}, {"name": "Testing", "points": 0, "max": 20, "checks": [{"name": "coverage ratio", "points": 0, "max": 8, "applies": true, "detail": "0 test files for 1 source file"}, {"name": "edge case depth", "points": 0, "max": 6, "applies": true, "detail": "0 edge cases"}, {"name": "test quality", "points": 0, "max": 6, "applies": true, "detail": "no test cases"}]}, {"name": "Security", "points": 16, "max": 16, "checks": [{"name": "secrets", "points": 4, "max": 4, "applies": true, "detail": "0 secrets"}, {"name": "input validation", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "auth and rate limiting", "points": 6, "max": 6, "applies": false, "detail": "n/a"}]}, {"name": "Error Handling", "points": 10, "max": 14, "checks": [{"name": "try/catch coverage", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "empty catches", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "structured logging", "points": 0, "max": 4, "applies": true, "detail": "no logger"}]}, {"name": "Performance", "points": 14, "max": 14, "checks": [{"name": "async patterns", "points": 5, "max": 5, "applies": false, "detail": "n/a"}, {"name": "console cleanup", "points": 5, "max": 5, "applies": true, "detail": "0 debug prints"}, {"name": "import hygiene", "points": 4, "max": 4, "applies": true, "detail": "0 bad imports"}]}, {"name": "Type Safety", "points": 0, "max": 12, "checks": [{"name": "strict config", "points": 0, "max": 7, "applies": true, "detail": "no type checker is set up for Python"}, {"name": "any count", "points": 0, "max": 5, "applies": true, "detail": "untyped code"}]}], "findings": [{"check": "coverage ratio", "path": "src/app.py", "line": 1, "message": "no test file is named after this one", "points": 8.0}, {"check": "strict config", "path": "src/app.py", "line": 1, "message": "no type checker is set up for Python", "points": 7.0}, {"check": "edge case depth", "path": "src/app.py", "line": 1, "message": "the project has 0 tests of errors or of empty, invalid or boundary input", "points": 6.0}, {"check": "test quality", "path": "src/app.py", "line": 1, "message": "the project has no test cases", "points": 6.0}, {"check": "any count", "path": "src/app.py", "line": 1, "message": "most of the project has no types", "points": 5.0}, {"check": "structured logging", "path": "src/app.py", "line": 1, "message": "the project uses no logger", "points": 4.0}], "finding_count": 6}, "process": "18579 359005 vm/pid:[4026531836]"}}');
INSERT INTO events VALUES (99, '2026-12-25T16:05:52.549Z', '/scratch/home/demo', 'loop/R-0001', 'loop.attempt', 'terminal', NULL, '{"run": "R-0001", "number": 1, "candidate": 1, "agent": "shell", "model": null, "summary": "Add a limit", "files": ["src/app.py"], "status": "kept", "judge": "scan", "reason": null, "detail": "", "patch": "/scratch/home/.ratchet/patches/3d7fda52228df452/R-0001/1-1.patch", "score_before": 64, "score_after": 64, "samples": [], "runs": [{"command": "ls src/app.py", "exit_code": 0, "timed_out": false, "tail": "src/app.py", "content": "4194d7b909174c87ad2f0eddbecbb471f422d2d3", "seconds": 0.0}], "findings_after": 6, "fixed": 0, "scan": {"score": 64, "files": 1, "lines": 3, "categories": [{"name": "Code Quality", "points": 24, "max": 24, "checks": [{"name": "function length", "points": 6, "max": 6, "applies": true, "detail": "2 lines on average"}, {"name": "line length", "points": 6, "max": 6, "applies": true, "detail": "0 long lines"}, {"name": "dead code", "points": 6, "max": 6, "applies": true, "detail": "0 commented-out lines, 0 TODOs"}, {"name": "duplication", "points": 6, "max": 6, "applies": true, "detail": "0 repeated lines"}]}, {"name": "Testing", "points": 0, "max": 20, "checks": [{"name": "coverage ratio", "points": 0, "max": 8, "applies": true, "detail": "0 test files for 1 source file"}, {"name": "edge case depth", "points": 0, "max": 6, "applies": true, "detail": "0 edge cases"}, {"name": "test quality", "points": 0, "max": 6, "applies": true, "detail": "no test cases"}]}, {"name": "Security", "points": 16, "max": 16, "checks": [{"name": "secrets", "points": 4, "max": 4, "applies": true, "detail": "0 secrets"}, {"name": "input validation", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "auth and rate limiting", "points": 6, "max": 6, "applies": false, "detail": "n/a"}]}, {"name": "Error Handling", "points": 10, "max": 14, "checks": [{"name": "try/catch coverage", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "empty catches", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "structured logging", "points": 0, "max": 4, "applies": true, "detail": "no logger"}]}, {"name": "Performance", "points": 14, "max": 14, "checks": [{"name": "async patterns", "points": 5, "max": 5, "applies": false, "detail": "n/a"}, {"name": "console cleanup", "points": 5, "max": 5, "applies": true, "detail": "0 debug prints"}, {"name": "import hygiene", "points": 4, "max": 4, "applies": true, "detail": "0 bad imports"}]}, {"name": "Type Safety", "points": 0, "max": 12, "checks": [{"name": "strict config", "points": 0, "max": 7, "applies": true, "detail": "no type checker is set up for Python"}, {"name": "any count", "points": 0, "max": 5, "applies": true, "detail": "untyped code"}]}], "findings": [{"check": "coverage ratio", "path": "src/app.py", "line": 1, "message": "no test file is named after this one", "points": 8.0}, {"check": "strict config", "path": "src/app.py", "line": 1, "message": "no type checker is set up for Python", "points": 7.0}, {"check": "edge case depth", "path": "src/app.py", "line": 1, "message": "the project has 0 tests of errors or of empty, invalid or boundary input", "points": 6.0}, {"check": "test quality", "path": "src/app.py", "line": 1, "message": "the project has no test cases", "points": 6.0}, {"check": "any count", "path": "src/app.py", "line": 1, "message": "most of the project has no types", "points": 5.0}, {"check": "structured logging", "path": "src/app.py", "line": 1, "message": "the project uses no logger", "points": 4.0}], "finding_count": 6}, "seconds": 0.04, "tokens": 0, "cost": null, "findings_before": 6, "focus": null, "commit": "34bed439ed49086daa31cc6e91f9e1253acfe028"}');
INSERT INTO events VALUES (100, '2026-12-25T16:05:52.634Z', '/scratch/home/demo', 'loop/R-0001', 'loop.attempt', 'terminal', NULL, '{"run": "R-0001", "number": 2, "candidate": 1, "agent": "shell", "model": null, "summary": "", "files": ["src/app.py"], "status": "discarded", "judge": "tests", "reason": "`ls src/app.py` exited 2", "detail": "ls: cannot access ''src/app.py'': No such file or directory", "patch": "/scratch/home/.ratchet/patches/3d7fda52228df452/R-0001/2-1.patch", "score_before": 64, "score_after": null, "samples": [], "runs": [{"command": "ls src/app.py", "exit_code": 2, "timed_out": false, "tail": "ls: cannot access ''src/app.py'': No such file or directory", "content": "5eaff1fa6592c5b313a09e06c66ff2452df4da09", "seconds": 0.0}], "seconds": 0.02, "tokens": 0, "cost": null, "findings_before": 6, "focus": null, "commit": null}');
INSERT INTO events VALUES (101, '2026-12-25T16:05:52.672Z', '/scratch/home/demo', 'loops', 'loop.ended', 'terminal', NULL, '{"run": "R-0001", "stop_reason": "finished", "result": {"scan": {"score": 64, "files": 1, "lines": 3, "categories": [{"name": "Code Quality", "points": 24, "max": 24, "checks": [{"name": "function length", "points": 6, "max": 6, "applies": true, "detail": "2 lines on average"}, {"name": "line length", "points": 6, "max": 6, "applies": true, "detail": "0 long lines"}, {"name": "dead code", "points": 6, "max": 6, "applies": true, "detail": "0 commented-out lines, 0 TODOs"}, {"name": "duplication", "points": 6, "max": 6, "applies": true, "detail": "0 repeated lines"}]}, {"name": "Testing", "points": 0, "max": 20, "checks": [{"name": "coverage ratio", "points": 0, "max": 8, "applies": true, "detail": "0 test files for 1 source file"}, {"name": "edge case depth", "points": 0, "max": 6, "applies": true, "detail": "0 edge cases"}, {"name": "test quality", "points": 0, "max": 6, "applies": true, "detail": "no test cases"}]}, {"name": "Security", "points": 16, "max": 16, "checks": [{"name": "secrets", "points": 4, "max": 4, "applies": true, "detail": "0 secrets"}, {"name": "input validation", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "auth and rate limiting", "points": 6, "max": 6, "applies": false, "detail": "n/a"}]}, {"name": "Error Handling", "points": 10, "max": 14, "checks": [{"name": "try/catch coverage", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "empty catches", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "structured logging", "points": 0, "max": 4, "applies": true, "detail": "no logger"}]}, {"name": "Performance", "points": 14, "max": 14, "checks": [{"name": "async patterns", "points": 5, "max": 5, "applies": false, "detail": "n/a"}, {"name": "console cleanup", "points": 5, "max": 5, "applies": true, "detail": "0 debug prints"}, {"name": "import hygiene", "points": 4, "max": 4, "applies": true, "detail": "0 bad imports"}]}, {"name": "Type Safety", "points": 0, "max": 12, "checks": [{"name": "strict config", "points": 0, "max": 7, "applies": true, "detail": "no type checker is set up for Python"}, {"name": "any count", "points": 0, "max": 5, "applies": true, "detail": "untyped code"}]}], "findings": [{"check": "coverage ratio", "path": "src/app.py", "line": 1, "message": "no test file is named after this one", "points": 8.0}, {"check": "strict config", "path": "src/app.py", "line": 1, "message": "no type checker is set up for Python", "points": 7.0}, {"check": "edge case depth", "path": "src/app.py", "line": 1, "message": "the project has 0 tests of errors or of empty, invalid or boundary input", "points": 6.0}, {"check": "test quality", "path": "src/app.py", "line": 1, "message": "the project has no test cases", "points": 6.0}, {"check": "any count", "path": "src/app.py", "line": 1, "message": "most of the project has no types", "points": 5.0}, {"check": "structured logging", "path": "src/app.py", "line": 1, "message": "the project uses no logger", "points": 4.0}], "finding_count": 6}, "seconds": 0.2, "patch": null}}');
INSERT INTO events VALUES (102, '2026-12-25T16:05:52.723Z', '/scratch/home/demo', 'loop/R-0001', 'loop.tightened', 'terminal', NULL, '{"run": "R-0001"}');
INSERT INTO events VALUES (103, '2026-12-25T16:05:52.866Z', '/scratch/home/demo', 'loop/R-0001', 'loop.pull_request', 'terminal', NULL, '{"run": "R-0001", "url": "https://github.invalid/acme/demo/pull/1"}');
INSERT INTO events VALUES (104, '2026-12-25T16:05:53.037Z', '/scratch/home/demo', 'loops', 'loop.started', 'terminal', NULL, '{"run": "R-0002", "loop": "lever", "name": "default", "settings": {"iterations": 2, "samples": 5, "min_delta": 0.001, "agent": "shell", "agent_command": "(cd \"$HOME/demo\" && test ! -e ../paused && touch ../paused && ratchet lever pause); echo 2 >> lever.txt", "model": null, "max_spend": null, "max_stale": 5, "agent_timeout": 600.0, "judge_timeout": 600.0, "root": "/scratch/home/demo", "lever": "lever.txt", "goal": "Climb", "first_number": 1, "process": "18579 359005 vm/pid:[4026531836]"}}');
INSERT INTO events VALUES (105, '2026-12-25T16:05:53.104Z', '/scratch/home/demo', 'loop/R-0002', 'loop.baseline', 'terminal', NULL, '{"run": "R-0002", "after": 0, "standing": {"content": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865", "watermark": 1.0, "noisy": false, "scorer": "9cf182e3e852e7dd399baae6c7f338d632e036e8f499d3df49853f61d83a1b32", "project": "a22f4a25871e5e21a449935c8a18ce0f0183078a", "readings": 5}, "samples": [1.0, 1.0, 1.0, 1.0, 1.0], "why": "the original"}');
INSERT INTO events VALUES (106, '2026-12-25T16:05:53.240Z', '/scratch/home/demo', 'loop/R-0002', 'loop.pause', 'terminal', NULL, '{"run": "R-0002"}');
INSERT INTO events VALUES (107, '2026-12-25T16:05:53.284Z', '/scratch/home/demo', 'loop/R-0002', 'loop.attempt', 'terminal', NULL, '{"run": "R-0002", "number": 1, "candidate": 1, "agent": "shell", "model": null, "summary": "default will pause after the current iteration", "files": ["lever.txt"], "status": "kept", "judge": "scorer", "reason": null, "detail": "", "patch": "/scratch/home/.ratchet/patches/3d7fda52228df452/R-0002/1-1.patch", "score_before": 1.0, "score_after": 2.0, "samples": [2.0, 2.0], "incumbent_samples": [], "watermark": 2.0, "noisy": false, "content": "a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1", "previous": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865", "seconds": 0.14, "tokens": 0, "cost": null, "commit": "73c8e2b0f9f3c67b1c92b1e76a78731474cc8a33"}');
INSERT INTO events VALUES (108, '2026-12-25T16:05:53.289Z', '/scratch/home/demo', 'loop/R-0002', 'loop.settled', 'terminal', NULL, '{"run": "R-0002", "after": 1, "is_written": true}');
INSERT INTO events VALUES (109, '2026-12-25T16:05:53.315Z', '/scratch/home/demo', 'loop/R-0002', 'loop.call', 'terminal', NULL, '{"run": "R-0002", "purpose": "learnings", "tokens": 0, "cost": null}');
INSERT INTO events VALUES (110, '2026-12-25T16:05:53.320Z', '/scratch/home/demo', 'loop/R-0002', 'loop.learnings', 'terminal', NULL, '{"run": "R-0002", "after": 1, "text": "## What Works\n- default will pause after the current iteration (iteration 1: kept, +1)\n\n## What Doesn''t\n\n## Tactics\n- Build on the largest gain so far (iteration 1).\n"}');
INSERT INTO events VALUES (111, '2026-12-25T16:05:53.323Z', '/scratch/home/demo', 'loops', 'loop.ended', 'terminal', NULL, '{"run": "R-0002", "stop_reason": "paused", "result": {"watermark": 2.0, "holdout": null}}');
INSERT INTO events VALUES (112, '2026-12-25T16:05:53.364Z', '/scratch/home/demo', 'loops', 'loop.resumed', 'terminal', NULL, '{"run": "R-0002", "process": "18579 359005 vm/pid:[4026531836]"}');
INSERT INTO events VALUES (113, '2026-12-25T16:05:53.367Z', '/scratch/home/demo', 'loop/R-0002', 'loop.resumed', 'terminal', NULL, '{"run": "R-0002"}');
INSERT INTO events VALUES (114, '2026-12-25T16:05:53.456Z', '/scratch/home/demo', 'loop/R-0002', 'loop.attempt', 'terminal', NULL, '{"run": "R-0002", "number": 2, "candidate": 1, "agent": "shell", "model": null, "summary": "", "files": ["lever.txt"], "status": "kept", "judge": "scorer", "reason": null, "detail": "", "patch": "/scratch/home/.ratchet/patches/3d7fda52228df452/R-0002/2-1.patch", "score_before": 2.0, "score_after": 3.0, "samples": [3.0, 3.0], "incumbent_samples": [], "watermark": 3.0, "noisy": false, "content": "4a1ad737f99cef0b2fd9575aa63bc4c4664152f4c3ff5c1e2a4807cf6db61108", "previous": "a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1", "seconds": 0.02, "tokens": 0, "cost": null, "commit": "29c3c355709809b58cfedaa33a1d187cd4668b09"}');
INSERT INTO events VALUES (115, '2026-12-25T16:05:53.462Z', '/scratch/home/demo', 'loop/R-0002', 'loop.settled', 'terminal', NULL, '{"run": "R-0002", "after": 2, "is_written": true}');
INSERT INTO events VALUES (116, '2026-12-25T16:05:53.491Z', '/scratch/home/demo', 'loop/R-0002', 'loop.call', 'terminal', NULL, '{"run": "R-0002", "purpose": "learnings", "tokens": 0, "cost": null}');
INSERT INTO events VALUES (117, '2026-12-25T16:05:53.499Z', '/scratch/home/demo', 'loop/R-0002', 'loop.learnings', 'terminal', NULL, '{"run": "R-0002", "after": 2, "text": "## What Works\n- default will pause after the current iteration (iteration 1: kept, +1)\n- No summary (iteration 2: kept, +1)\n\n## What Doesn''t\n\n## Tactics\n- Build on the largest gain so far (iteration 1).\n"}');
INSERT INTO events VALUES (118, '2026-12-25T16:05:53.503Z', '/scratch/home/demo', 'loops', 'loop.ended', 'terminal', NULL, '{"run": "R-0002", "stop_reason": "finished", "result": {"watermark": 3.0, "holdout": null}}');
INSERT INTO events VALUES (119, '2026-12-25T16:05:53.515Z', '/scratch/home/demo', 'loop/R-0002', 'loop.checkout', 'terminal', NULL, '{"run": "R-0002", "after": 2, "snapshot": 1, "standing": {"content": "a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1", "watermark": 2.0, "noisy": false, "scorer": "9cf182e3e852e7dd399baae6c7f338d632e036e8f499d3df49853f61d83a1b32", "project": "a22f4a25871e5e21a449935c8a18ce0f0183078a", "readings": 5}, "replaced": "4a1ad737f99cef0b2fd9575aa63bc4c4664152f4c3ff5c1e2a4807cf6db61108"}');
INSERT INTO events VALUES (120, '2026-12-25T16:05:53.547Z', '/scratch/home/demo', 'session/a', 'session.started', 'a', NULL, '{"source": "startup", "folder": "/scratch/home/demo", "host": "claude", "host_session": "a", "launcher": "user", "mode": "interactive", "process": "1 31 vm/pid:[4026531836]", "transcript": "/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b.jsonl", "repo": "/scratch/home/demo", "worktree": null, "branch": "main", "transcript_bytes": 0}');
INSERT INTO events VALUES (121, '2026-12-25T16:05:53.554Z', '/scratch/home/demo', 'T-0005', 'task.created', 'terminal', NULL, '{"after": [], "body": "text", "checklist": [{"text": "one", "proof": null}, {"text": "two", "proof": null}], "parent": null, "priority": 3, "status": "backlog", "tags": ["x"], "title": "First"}');
INSERT INTO events VALUES (122, '2026-12-25T16:05:53.559Z', '/scratch/home/demo', 'T-0006', 'task.created', 'terminal', NULL, '{"after": ["T-0005"], "body": "", "checklist": [], "parent": "T-0005", "priority": 3, "status": "ready", "tags": [], "title": "Second"}');
INSERT INTO events VALUES (123, '2026-12-25T16:05:53.577Z', '/scratch/home/demo', 'T-0005', 'task.bound', 'a', NULL, '{"worktree": "/scratch/home/demo/.worktrees/work"}');
INSERT INTO events VALUES (124, '2026-12-25T16:05:53.577Z', '/scratch/home/demo', 'T-0005', 'task.status', 'a', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (125, '2026-12-25T16:05:53.578Z', '/scratch/home/demo', 'T-0005', 'task.claimed', 'a', NULL, '{"previous": null}');
INSERT INTO events VALUES (126, '2026-12-25T16:05:53.578Z', '/scratch/home/demo', 'T-0005', 'task.status', 'a', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (127, '2026-12-25T16:05:53.602Z', '/scratch/home/demo', 'session/a', 'session.prompt', 'a', NULL, '{"by_person": true}');
INSERT INTO events VALUES (128, '2026-12-25T16:05:53.629Z', '/scratch/home/demo', 'T-0005', 'subagent.started', 'a', 'a1afc5a32ee255b88', '{"task": "T-0005", "role": "ratchet:reader"}');
INSERT INTO events VALUES (129, '2026-12-25T16:05:53.656Z', '/scratch/home/demo', 'T-0005', 'subagent.stopped', 'a', 'a1afc5a32ee255b88', '{"task": "T-0005", "role": "ratchet:reader", "transcript": "/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b/subagents/agent-a1afc5a32ee255b88.jsonl"}');
INSERT INTO events VALUES (130, '2026-12-25T16:05:53.682Z', '/scratch/home/demo', 'session/a', 'session.signal', 'a', NULL, '{"cause": "compact", "transcript": "/home/dev/.claude/projects/-home-dev-demo/a7e11157-59b1-4d3f-a6c6-c34f2d017aea.jsonl"}');
INSERT INTO events VALUES (131, '2026-12-25T16:05:53.710Z', '/scratch/home/demo', 'session/a', 'session.signal', 'a', NULL, '{"cause": "stop", "transcript": "/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b.jsonl"}');
INSERT INTO events VALUES (132, '2026-12-25T16:05:53.711Z', '/scratch/home/demo', 'session/a', 'session.stop_refused', 'a', NULL, '{"tasks": ["T-0005"]}');
INSERT INTO events VALUES (133, '2026-12-25T16:05:53.715Z', '/scratch/home/demo', 'T-0005', 'checklist.done', 'a', NULL, '{"n": 1, "text": "one"}');
INSERT INTO events VALUES (134, '2026-12-25T16:05:53.716Z', '/scratch/home/demo', 'T-0005', 'checklist.done', 'a', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (135, '2026-12-25T16:05:53.719Z', '/scratch/home/demo', 'T-0005', 'checklist.undone', 'terminal', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (136, '2026-12-25T16:05:53.722Z', '/scratch/home/demo', 'T-0005', 'note', 'terminal', NULL, '{"text": "a note"}');
INSERT INTO events VALUES (137, '2026-12-25T16:05:53.729Z', '/scratch/home/demo', 'T-0006', 'task.edited', 'terminal', NULL, '{"text": "title \"Second\" \u2192 \"Renamed\"; tags +y; added item 1 \"added\"", "title": "Renamed", "tags": ["y"], "checklist": [{"text": "added", "proof": null, "done": false}]}');
INSERT INTO events VALUES (138, '2026-12-25T16:05:53.733Z', '/scratch/home/demo', 'T-0005', 'handoff', 'a', NULL, '{"text": "a handoff"}');
INSERT INTO events VALUES (139, '2026-12-25T16:05:53.761Z', '/scratch/home/demo', 'T-0005', 'task.status', 'a', NULL, '{"from": "in_progress", "to": "ready", "why": "session a ended", "returned_from": "a"}');
INSERT INTO events VALUES (140, '2026-12-25T16:05:53.762Z', '/scratch/home/demo', 'session/a', 'session.ended', 'a', NULL, '{"reason": "clear"}');
INSERT INTO events VALUES (141, '2026-12-25T16:05:53.790Z', '/scratch/home/demo', 'session/b', 'session.started', 'b', NULL, '{"source": "clear", "folder": "/scratch/home/demo", "host": "claude", "host_session": "b", "launcher": "user", "mode": "interactive", "process": "1 31 vm/pid:[4026531836]", "transcript": "/home/dev/.claude/projects/-home-dev-demo/05ddd329-fa96-4b3f-be5e-3ec2ba9093a6.jsonl", "repo": "/scratch/home/demo", "worktree": null, "branch": "main", "transcript_bytes": 0}');
INSERT INTO events VALUES (142, '2026-12-25T16:05:53.791Z', '/scratch/home/demo', 'T-0005', 'task.claimed', 'b', NULL, '{"previous": null}');
INSERT INTO events VALUES (143, '2026-12-25T16:05:53.791Z', '/scratch/home/demo', 'T-0005', 'task.status', 'b', NULL, '{"from": "ready", "to": "in_progress", "why": "taken back from session a"}');
INSERT INTO events VALUES (144, '2026-12-25T16:05:53.797Z', '/scratch/home/demo', 'T-0005', 'checklist.done', 'terminal', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (145, '2026-12-25T16:05:53.802Z', '/scratch/home/demo', 'T-0005', 'task.edited', 'terminal', NULL, '{"text": "proof of item 2 none \u2192 \"true\"; unchecked item 2. Why: a reason", "checklist": [{"text": "one", "proof": null, "done": true}, {"text": "two", "proof": "true", "done": false}], "why": "a reason"}');
INSERT INTO events VALUES (146, '2026-12-25T16:05:53.822Z', '/scratch/home/demo', 'T-0005', 'proof.run', 'terminal', NULL, '{"n": 2, "command": "true", "exit_code": 0, "timed_out": false, "tail": "", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac", "seconds": 0.0}');
INSERT INTO events VALUES (147, '2026-12-25T16:05:53.836Z', '/scratch/home/demo', 'T-0005', 'checklist.done', 'terminal', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (148, '2026-12-25T16:05:53.867Z', '/scratch/home/demo', 'T-0005', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "fine", "by": "owner", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac", "base": "91287ad470780a9f4429c65448af7be05267dfd1", "branch": "work", "head": "91287ad470780a9f4429c65448af7be05267dfd1", "checklist": [["one", null], ["two", "true"]]}');
INSERT INTO events VALUES (149, '2026-12-25T16:05:53.886Z', '/scratch/home/demo', 'T-0005', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "done", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac"}');
INSERT INTO events VALUES (150, '2026-12-25T16:05:53.895Z', '/scratch/home/demo', 'T-0005', 'task.archived', 'terminal', NULL, '{}');
INSERT INTO events VALUES (151, '2026-12-25T16:05:53.898Z', '/scratch/home/demo', 'T-0005', 'task.restored', 'terminal', NULL, '{}');
INSERT INTO events VALUES (152, '2026-12-25T16:05:53.901Z', '/scratch/home/demo', 'T-0006', 'task.claimed', 'unregistered', NULL, '{"previous": null}');
INSERT INTO events VALUES (153, '2026-12-25T16:05:53.901Z', '/scratch/home/demo', 'T-0006', 'task.status', 'unregistered', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (154, '2026-12-25T16:05:53.916Z', '/scratch/home/demo', 'T-0007', 'task.created', 'terminal', NULL, '{"after": [], "body": "", "checklist": [], "parent": null, "priority": 3, "status": "backlog", "tags": [], "title": "Closed with a reason"}');
INSERT INTO events VALUES (155, '2026-12-25T16:05:53.920Z', '/scratch/home/demo', 'T-0007', 'task.bound', 'terminal', NULL, '{"worktree": "/scratch/home/demo/.worktrees/closing"}');
INSERT INTO events VALUES (156, '2026-12-25T16:05:53.920Z', '/scratch/home/demo', 'T-0007', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (157, '2026-12-25T16:05:53.921Z', '/scratch/home/demo', 'T-0007', 'task.claimed', 'terminal', NULL, '{"previous": null}');
INSERT INTO events VALUES (158, '2026-12-25T16:05:53.921Z', '/scratch/home/demo', 'T-0007', 'task.status', 'terminal', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (159, '2026-12-25T16:05:53.937Z', '/scratch/home/demo', 'T-0007', 'task.content', 'terminal', NULL, '{"content": "f5a257a02be5e94e9d32417c226007ca75c11dac"}');
INSERT INTO events VALUES (160, '2026-12-25T16:05:53.939Z', '/scratch/home/demo', 'T-0007', 'note', 'terminal', NULL, '{"text": "Closed unreviewed by the owner.", "automatic": true}');
INSERT INTO events VALUES (161, '2026-12-25T16:05:53.940Z', '/scratch/home/demo', 'T-0007', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "done", "why": "Nothing to do", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac"}');
INSERT INTO events VALUES (162, '2026-12-25T16:05:53.969Z', '/scratch/home/demo', 'session/b', 'session.ended', 'b', NULL, '{"reason": "clear"}');
INSERT INTO tasks VALUES (1, '/scratch/home/demo', 'done', 2, 0, NULL, 'terminal', 63, '2026-12-25T16:05:51.042Z', NULL, '/scratch/home/demo/.worktrees/issue-1', 'Build a', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-a -->');
INSERT INTO tasks VALUES (2, '/scratch/home/demo', 'in_progress', 2, 0, NULL, 'herd-3a7582b0-2', 12, '2026-12-25T16:05:49.166Z', NULL, '/scratch/home/demo/.worktrees/issue-2', 'Build b', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-b -->');
INSERT INTO tasks VALUES (3, '/scratch/home/demo', 'ready', 2, 0, NULL, NULL, NULL, NULL, NULL, '/scratch/home/demo/.worktrees/issue-3', 'Build c', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-c -->');
INSERT INTO tasks VALUES (4, '/scratch/home/demo', 'ready', 2, 0, NULL, NULL, NULL, NULL, NULL, NULL, 'No plan made this', NULL, NULL, '## Acceptance criteria

- [ ] it works');
INSERT INTO tasks VALUES (5, '/scratch/home/demo', 'done', 3, 0, NULL, 'b', 142, '2026-12-25T16:05:53.791Z', NULL, '/scratch/home/demo/.worktrees/work', 'First', '2026-12-25T16:05:53.733Z', 'a handoff', 'text');
INSERT INTO tasks VALUES (6, '/scratch/home/demo', 'in_progress', 3, 0, 5, 'unregistered', 152, '2026-12-25T16:05:53.901Z', NULL, NULL, 'Renamed', NULL, NULL, '');
INSERT INTO tasks VALUES (7, '/scratch/home/demo', 'done', 3, 0, NULL, 'terminal', 157, '2026-12-25T16:05:53.940Z', NULL, '/scratch/home/demo/.worktrees/closing', 'Closed with a reason', NULL, NULL, '');
INSERT INTO checklist VALUES (1, 1, 1, 'it works', NULL);
INSERT INTO checklist VALUES (2, 1, 0, 'it works', NULL);
INSERT INTO checklist VALUES (3, 1, 0, 'it works', NULL);
INSERT INTO checklist VALUES (4, 1, 0, 'it works', NULL);
INSERT INTO checklist VALUES (5, 1, 1, 'one', NULL);
INSERT INTO checklist VALUES (5, 2, 1, 'two', 'true');
INSERT INTO checklist VALUES (6, 1, 0, 'added', NULL);
INSERT INTO task_tags VALUES (5, 'x');
INSERT INTO task_tags VALUES (6, 'y');
INSERT INTO task_order VALUES (6, 5);
INSERT INTO passages VALUES (4294967296, 'title', 'Build a');
INSERT INTO passages VALUES (4294967297, 'body', 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-a -->');
INSERT INTO passages VALUES (8589934592, 'title', 'Build b');
INSERT INTO passages VALUES (8589934593, 'body', 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-b -->');
INSERT INTO passages VALUES (12884901888, 'title', 'Build c');
INSERT INTO passages VALUES (12884901889, 'body', 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-c -->');
INSERT INTO passages VALUES (17179869184, 'title', 'No plan made this');
INSERT INTO passages VALUES (17179869185, 'body', '## Acceptance criteria

- [ ] it works');
INSERT INTO passages VALUES (21474836480, 'title', 'First');
INSERT INTO passages VALUES (21474836481, 'body', 'text');
INSERT INTO passages VALUES (21474836482, 'note', 'a note');
INSERT INTO passages VALUES (21474836483, 'handoff', 'a handoff');
INSERT INTO passages VALUES (25769803776, 'title', 'Renamed');
INSERT INTO passages VALUES (30064771072, 'title', 'Closed with a reason');
INSERT INTO passages VALUES (30064771074, 'note', 'Closed unreviewed by the owner.');
INSERT INTO sessions VALUES ('a', '/scratch/home/demo', '/scratch/home/demo', NULL, 'main', '/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b.jsonl', 0, 'claude', 'a', '1 31 vm/pid:[4026531836]', 'interactive', 'user', '2026-12-25T16:05:53.547Z', '2026-12-25T16:05:53.762Z', '2026-12-25T16:05:53.762Z', 120, 127, 132);
INSERT INTO sessions VALUES ('b', '/scratch/home/demo', '/scratch/home/demo', NULL, 'main', '/home/dev/.claude/projects/-home-dev-demo/05ddd329-fa96-4b3f-be5e-3ec2ba9093a6.jsonl', 0, 'claude', 'b', '1 31 vm/pid:[4026531836]', 'interactive', 'user', '2026-12-25T16:05:53.790Z', '2026-12-25T16:05:53.969Z', '2026-12-25T16:05:53.969Z', 141, 0, 0);
INSERT INTO subagents VALUES ('a', 'a1afc5a32ee255b88', 'ratchet:reader', 5, '/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b/subagents/agent-a1afc5a32ee255b88.jsonl', '2026-12-25T16:05:53.629Z', '2026-12-25T16:05:53.656Z');
INSERT INTO ledgers VALUES ('/scratch/home/demo', 2, 24, 3);
INSERT INTO records VALUES (1, 1, '/scratch/home/demo', 1, 'operations', 'created', NULL, '{"id": "created", "at": "2026-12-25T16:05:48.778Z", "session": "terminal", "agent": null, "task": null, "updatedAt": "2026-12-25T16:05:48.778Z"}');
INSERT INTO records VALUES (37, 37, '/scratch/home/demo', 1, 'runs', 'run-1', 'pass', '{"id": "run-1", "at": "2026-12-25T16:05:49.741Z", "session": "herd-5c3d275a-1", "agent": null, "task": "T-0001", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "61702e9dd36c0cf0491e41223282d7bb3618e06a", "status": "pass", "updatedAt": "2026-12-25T16:05:49.741Z"}');
INSERT INTO records VALUES (50, 50, '/scratch/home/demo', 1, 'runs', 'run-2', 'pass', '{"id": "run-2", "at": "2026-12-25T16:05:50.432Z", "session": "herd-5c3d275a-1", "agent": null, "task": "T-0001", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "b0a821fade7fcb7b5ddee1d536f31621dc240efb", "status": "pass", "updatedAt": "2026-12-25T16:05:50.432Z"}');
INSERT INTO records VALUES (65, 65, '/scratch/home/demo', 1, 'runs', 'run-3', 'pass', '{"id": "run-3", "at": "2026-12-25T16:05:50.865Z", "session": "terminal", "agent": null, "task": "T-0001", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "f5a257a02be5e94e9d32417c226007ca75c11dac", "status": "pass", "updatedAt": "2026-12-25T16:05:50.865Z"}');
INSERT INTO records VALUES (75, 75, '/scratch/home/demo', 1, 'state', 'state', NULL, '{"id": "state", "at": "2026-12-25T16:05:51.132Z", "session": "terminal", "agent": null, "task": null, "objective": "An earlier one", "updatedAt": "2026-12-25T16:05:51.132Z"}');
INSERT INTO records VALUES (76, 97, '/scratch/home/demo', 2, 'state', 'state', NULL, '{"id": "state", "at": "2026-12-25T16:05:51.137Z", "session": "terminal", "agent": null, "task": null, "reset": {"owner": "me", "reason": "A new start"}, "cleanRev": 24, "updatedAt": "2026-12-25T16:05:52.151Z", "objective": "Parse fast", "title": "By a client", "lastCompileAt": "2026-12-25T16:05:52.151Z", "checkpoint": "f5a257a02be5e94e9d32417c226007ca75c11dac"}');
INSERT INTO records VALUES (78, 78, '/scratch/home/demo', 2, 'features', 'feat-1', 'discovered', '{"id": "feat-1", "at": "2026-12-25T16:05:51.144Z", "session": "terminal", "agent": null, "task": null, "area": "", "workflow": "", "routes": [], "status": "discovered", "name": "Parsing", "updatedAt": "2026-12-25T16:05:51.144Z"}');
INSERT INTO records VALUES (79, 80, '/scratch/home/demo', 2, 'assumptions', 'asm-1', 'killed', '{"id": "asm-1", "at": "2026-12-25T16:05:51.148Z", "session": "terminal", "agent": null, "task": null, "text": "It is UTF-8", "killTest": "Try UTF-16", "status": "killed", "evidence": "It is not", "updatedAt": "2026-12-25T16:05:51.153Z"}');
INSERT INTO records VALUES (81, 83, '/scratch/home/demo', 2, 'openLoops', 'loop-1', 'closed', '{"id": "loop-1", "at": "2026-12-25T16:05:51.157Z", "session": "terminal", "agent": null, "task": null, "text": "Who reads it?", "status": "closed", "evidence": "Asked", "updatedAt": "2026-12-25T16:05:51.166Z"}');
INSERT INTO records VALUES (82, 84, '/scratch/home/demo', 2, 'openLoops', 'loop-2', 'parked', '{"id": "loop-2", "at": "2026-12-25T16:05:51.161Z", "session": "terminal", "agent": null, "task": null, "text": "How large?", "status": "parked", "evidence": "", "updatedAt": "2026-12-25T16:05:51.170Z", "owner": "me", "revisitTrigger": "v2"}');
INSERT INTO records VALUES (85, 92, '/scratch/home/demo', 2, 'artifacts', 'art-1', 'closed', '{"id": "art-1", "at": "2026-12-25T16:05:51.177Z", "session": "terminal", "agent": null, "task": null, "kind": "artifact", "path": "src/app.py", "status": "closed", "holes": [], "revises": null, "title": "The app", "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "rev": 2, "updatedAt": "2026-12-25T16:05:51.222Z", "closedHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "closedIn": "/scratch/home/demo", "mainHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "waivedHoles": [], "owner": "", "reason": ""}');
INSERT INTO records VALUES (87, 89, '/scratch/home/demo', 2, 'defects', 'def-1', 'resolved', '{"id": "def-1", "at": "2026-12-25T16:05:51.188Z", "session": "terminal", "agent": null, "task": null, "severity": "medium", "status": "resolved", "summary": "It breaks", "artifact": "art-1", "feature": null, "repro": "true", "log": [{"at": "2026-12-25T16:05:51.188Z", "status": "open", "note": "filed"}, {"at": "2026-12-25T16:05:51.202Z", "status": "resolved", "note": "Mended"}], "updatedAt": "2026-12-25T16:05:51.202Z", "evidence": "Mended", "proof": "executed", "run": "run-1", "ran": "true"}');
INSERT INTO records VALUES (88, 88, '/scratch/home/demo', 2, 'runs', 'run-1', 'pass', '{"id": "run-1", "at": "2026-12-25T16:05:51.200Z", "session": "terminal", "agent": null, "task": null, "command": "true", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "updatedAt": "2026-12-25T16:05:51.200Z"}');
INSERT INTO records VALUES (90, 90, '/scratch/home/demo', 2, 'runs', 'run-2', 'pass', '{"id": "run-2", "at": "2026-12-25T16:05:51.214Z", "session": "terminal", "agent": null, "task": null, "command": "true", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "updatedAt": "2026-12-25T16:05:51.214Z"}');
INSERT INTO records VALUES (91, 91, '/scratch/home/demo', 2, 'verdicts', 'verdict-1', 'KEEP', '{"id": "verdict-1", "at": "2026-12-25T16:05:51.219Z", "session": "terminal", "agent": null, "task": null, "status": "KEEP", "target": "src/app.py", "verdict": "KEEP", "goal": "", "iteration": null, "mode": "code", "pressure": null, "chosenMutation": "", "filesTouched": [], "verification": {"runs": ["run-2"], "manualChecks": [], "result": ""}, "seam": {"testedSeam": "cli", "shipSeam": "cli", "seamMatch": "exact", "evidenceType": null, "method": "", "independentFromBuilderMethod": true, "proxyWarning": null, "waiver": null}, "artifactId": "art-1", "remainingRisks": [], "nextEdge": "", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "runs": ["run-2"], "proof": "executed", "updatedAt": "2026-12-25T16:05:51.219Z"}');
INSERT INTO records VALUES (93, 94, '/scratch/home/demo', 2, 'artifacts', 'art-2', 'retracted', '{"id": "art-2", "at": "2026-12-25T16:05:51.226Z", "session": "terminal", "agent": null, "task": null, "kind": "artifact", "path": "README.md", "status": "retracted", "holes": [], "revises": null, "title": "README.md", "hash": "bc70e26f40b8816eb177813dda1f5f529a27a4641d45aa19cae2348a8c6a5fe9", "rev": 1, "updatedAt": "2026-12-25T16:05:51.229Z", "reason": "Not needed", "supersededBy": null}');
INSERT INTO records VALUES (96, 96, '/scratch/home/demo', 2, 'operations', '1e9b4ca691b1489f91604c6caa1ae423', NULL, '{"id": "1e9b4ca691b1489f91604c6caa1ae423", "at": "2026-12-25T16:05:52.109Z", "session": "mcp-1cbf6fc459a8", "agent": null, "task": null, "tool": "state.set", "argumentHash": "cf22f82dd82ab0a68b9098514c71bae034ec0ddf5b6f0da100acf8114239b399", "result": {"state": {"title": "By a client", "objective": "Parse fast", "bottleneck": "", "phase": "idle", "nextAction": "", "nextCommand": "", "tags": [], "lastCompileAt": null, "checkpoint": null, "dirty": true, "rev": 23, "gen": 2}, "stateRev": 23, "stateGen": 2, "ledgerRev": 3, "ledgerGen": 2}, "updatedAt": "2026-12-25T16:05:52.109Z"}');
PRAGMA application_id = 1381253960;
PRAGMA user_version = 0;
