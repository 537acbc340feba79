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
CREATE TABLE former_paths (
	path TEXT NOT NULL, 
	until_event INTEGER NOT NULL, 
	after_event INTEGER NOT NULL, 
	repo TEXT NOT NULL, 
	folder TEXT NOT NULL, 
	PRIMARY KEY (path, until_event)
)
 WITHOUT ROWID

;
CREATE INDEX former_paths_by_repo ON former_paths (repo);
CREATE TABLE task_plans (
	task INTEGER NOT NULL, 
	slug TEXT NOT NULL, 
	PRIMARY KEY (task, slug)
)
 WITHOUT ROWID

;
CREATE INDEX task_plans_by_slug ON task_plans (slug);
CREATE TABLE submitted_tasks (
	task INTEGER NOT NULL, 
	first_event INTEGER NOT NULL, 
	PRIMARY KEY (task)
);
CREATE TABLE herd_events (
	issue INTEGER NOT NULL, 
	event INTEGER NOT NULL, 
	PRIMARY KEY (issue, event)
)
 WITHOUT ROWID

;
CREATE TABLE herd_workers (
	path TEXT NOT NULL, 
	issue INTEGER NOT NULL, 
	PRIMARY KEY (path, issue)
)
 WITHOUT ROWID

;
CREATE TABLE herd_turns (
	path TEXT NOT NULL, 
	adapter TEXT NOT NULL, 
	issue INTEGER NOT NULL, 
	PRIMARY KEY (path, adapter)
)
 WITHOUT ROWID

;
CREATE INDEX records_rare ON records (repo, gen, collection) WHERE json_extract(data, '$.kind') IS 'probe' OR json_extract(data, '$.holes') NOT IN ('', '[]') OR json_extract(data, '$.nextEdge') NOT IN ('', '[]');
CREATE INDEX records_signed ON records (repo, gen, collection, status) WHERE json_extract(data, '$.owner') GLOB '*[^ ' || char(9, 10) || ']*' OR json_extract(data, '$.seam.waiver.by') GLOB '*[^ ' || char(9, 10) || ']*';
CREATE TABLE budgets (
	subject TEXT NOT NULL, 
	usd FLOAT, 
	spent FLOAT, 
	has_unpriced INTEGER, 
	checked_at TEXT, 
	PRIMARY KEY (subject)
)
 WITHOUT ROWID

;
CREATE INDEX budgets_by_check ON budgets (checked_at);
CREATE INDEX events_landed ON events (repo, subject) WHERE kind IN ('task.landed', 'delivery.landed');
CREATE INDEX events_kept ON events (repo, subject) WHERE kind = 'loop.attempt' AND json_extract(data, '$.status') = 'kept';
CREATE TABLE task_sources (
	task INTEGER NOT NULL, 
	closed_elsewhere INTEGER NOT NULL, 
	format TEXT NOT NULL, 
	origin INTEGER NOT NULL, 
	place TEXT NOT NULL, 
	id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	PRIMARY KEY (task)
);
INSERT INTO alembic_version VALUES ('0007');
INSERT INTO events VALUES (1, '2026-12-26T11:31:31.522Z', '/scratch/home/demo', 'evidence', 'evidence.created', 'terminal', NULL, '{"collection": "operations", "id": "created", "set": {}, "task": null, "gen": 1, "rev": 0, "ledgerRev": 0}');
INSERT INTO events VALUES (2, '2026-12-26T11:31:31.646Z', '/scratch/home/demo', 'T-0001', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-a -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build a"}');
INSERT INTO events VALUES (3, '2026-12-26T11:31:31.671Z', '/scratch/home/demo', 'T-0002', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-b -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build b"}');
INSERT INTO events VALUES (4, '2026-12-26T11:31:31.695Z', '/scratch/home/demo', 'T-0003', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-c -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build c"}');
INSERT INTO events VALUES (5, '2026-12-26T11:31:31.719Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (6, '2026-12-26T11:31:31.743Z', '/scratch/home/demo', 'T-0002', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (7, '2026-12-26T11:31:31.766Z', '/scratch/home/demo', 'T-0003', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (8, '2026-12-26T11:31:32.055Z', '/scratch/home/demo', 'herd', 'herd.run-started', 'terminal', NULL, '{"issue": null, "isRestart": false}');
INSERT INTO events VALUES (9, '2026-12-26T11:31:32.058Z', '/scratch/home/demo', 'herd', 'herd.count-started', 'terminal', NULL, '{"issue": null, "limitUsd": 5.0}');
INSERT INTO events VALUES (10, '2026-12-26T11:31:32.238Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 1, "ref": "T-0001", "owner": "herd-cef20f08-1", "adapter": "script", "process": "8415 669548 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-1-20261226T113132Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (11, '2026-12-26T11:31:32.302Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 2, "ref": "T-0002", "owner": "herd-16b11d08-2", "adapter": "script", "process": "8422 669551 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-2-20261226T113132Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (12, '2026-12-26T11:31:32.390Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "owner": "herd-d06cba7d-3", "adapter": "script", "process": "8429 669560 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261226T113132Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (13, '2026-12-26T11:31:32.399Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'herd-cef20f08-1', NULL, '{"text": "Claimed by herd-cef20f08-1.", "owner": "herd-cef20f08-1"}');
INSERT INTO events VALUES (14, '2026-12-26T11:31:32.400Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'herd-cef20f08-1', NULL, '{"previous": null}');
INSERT INTO events VALUES (15, '2026-12-26T11:31:32.400Z', '/scratch/home/demo', 'T-0001', 'task.status', 'herd-cef20f08-1', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (16, '2026-12-26T11:31:32.444Z', '/scratch/home/demo', 'T-0002', 'delivery.claim', 'herd-16b11d08-2', NULL, '{"text": "Claimed by herd-16b11d08-2.", "owner": "herd-16b11d08-2"}');
INSERT INTO events VALUES (17, '2026-12-26T11:31:32.444Z', '/scratch/home/demo', 'T-0002', 'task.claimed', 'herd-16b11d08-2', NULL, '{"previous": null}');
INSERT INTO events VALUES (18, '2026-12-26T11:31:32.444Z', '/scratch/home/demo', 'T-0002', 'task.status', 'herd-16b11d08-2', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (19, '2026-12-26T11:31:32.486Z', '/scratch/home/demo', 'T-0001', 'task.bound', 'herd-cef20f08-1', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-1"}');
INSERT INTO events VALUES (20, '2026-12-26T11:31:32.548Z', '/scratch/home/demo', 'T-0002', 'task.bound', 'herd-16b11d08-2', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-2"}');
INSERT INTO events VALUES (21, '2026-12-26T11:31:32.677Z', '/scratch/home/demo', 'T-0001', 'delivery.heartbeat', 'herd-cef20f08-1', NULL, '{"text": "herd-cef20f08-1 is still at work on this.", "renews": true}');
INSERT INTO events VALUES (22, '2026-12-26T11:31:32.709Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 1, "owner": "herd-cef20f08-1", "ref": "T-0001"}');
INSERT INTO events VALUES (23, '2026-12-26T11:31:32.724Z', '/scratch/home/demo', 'T-0003', 'delivery.claim', 'herd-d06cba7d-3', NULL, '{"text": "Claimed by herd-d06cba7d-3.", "owner": "herd-d06cba7d-3"}');
INSERT INTO events VALUES (24, '2026-12-26T11:31:32.724Z', '/scratch/home/demo', 'T-0003', 'task.claimed', 'herd-d06cba7d-3', NULL, '{"previous": null}');
INSERT INTO events VALUES (25, '2026-12-26T11:31:32.724Z', '/scratch/home/demo', 'T-0003', 'task.status', 'herd-d06cba7d-3', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (26, '2026-12-26T11:31:32.746Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 2, "owner": "herd-16b11d08-2", "ref": "T-0002"}');
INSERT INTO events VALUES (27, '2026-12-26T11:31:32.759Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 3, "owner": "herd-d06cba7d-3", "ref": "T-0003"}');
INSERT INTO events VALUES (28, '2026-12-26T11:31:32.785Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 1, "ending": "crash", "exitCode": 7, "usage": {}, "ref": "T-0001"}');
INSERT INTO events VALUES (29, '2026-12-26T11:31:32.821Z', '/scratch/home/demo', 'T-0003', 'task.bound', 'herd-d06cba7d-3', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-3"}');
INSERT INTO events VALUES (30, '2026-12-26T11:31:32.867Z', '/scratch/home/demo', 'herd', 'herd.resume', 'terminal', NULL, '{"issue": 1, "ref": "T-0001", "owner": "herd-cef20f08-1", "adapter": "script", "process": "8489 669611 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-1-20261226T113132Z-2.log", "claims": 1, "retries": 1, "answers": []}');
INSERT INTO events VALUES (31, '2026-12-26T11:31:32.901Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 3, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0003"}');
INSERT INTO events VALUES (32, '2026-12-26T11:31:32.953Z', '/scratch/home/demo', 'T-0003', 'delivery.attempt', 'terminal', NULL, '{"text": "Attempt 1 ended: The herd''s worker exited cleanly without submitting.", "attempt": 1, "owner": "herd-d06cba7d-3", "gate": null, "reason": "The herd''s worker exited cleanly without submitting."}');
INSERT INTO events VALUES (33, '2026-12-26T11:31:33.022Z', '/scratch/home/demo', 'T-0003', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "ready", "why": "The herd''s worker exited cleanly without submitting."}');
INSERT INTO events VALUES (34, '2026-12-26T11:31:33.063Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'herd-cef20f08-1', NULL, '{"text": "Claimed by herd-cef20f08-1.", "owner": "herd-cef20f08-1"}');
INSERT INTO events VALUES (35, '2026-12-26T11:31:33.064Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'herd-cef20f08-1', NULL, '{"previous": "herd-cef20f08-1"}');
INSERT INTO events VALUES (36, '2026-12-26T11:31:33.093Z', '/scratch/home/demo', 'herd', 'herd.escalation', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261226T113132Z-1.log", "givesUp": true, "key": "clean-exit:/scratch/home/demo/.ratchet/logs/issue-3-20261226T113132Z-1.log", "what": "Its worker exited cleanly without submitting.", "action": "Read the log and remove the cause, then run `ratchet herd run --issue 3`."}');
INSERT INTO events VALUES (37, '2026-12-26T11:31:33.215Z', '/scratch/home/demo', 'T-0001', 'checklist.done', 'herd-cef20f08-1', NULL, '{"n": 1, "text": "it works"}');
INSERT INTO events VALUES (38, '2026-12-26T11:31:33.322Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 1, "owner": "herd-cef20f08-1", "ref": "T-0001"}');
INSERT INTO events VALUES (39, '2026-12-26T11:31:33.769Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'herd-cef20f08-1', NULL, '{"collection": "runs", "id": "run-1", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.01, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "61702e9dd36c0cf0491e41223282d7bb3618e06a", "status": "pass"}, "task": "T-0001", "gen": 1, "rev": 1, "ledgerRev": 0}');
INSERT INTO events VALUES (40, '2026-12-26T11:31:34.190Z', '/scratch/home/demo', 'T-0001', 'delivery.submission', 'herd-cef20f08-1', NULL, '{"text": "Submitted f70a561dce98.", "head": "f70a561dce982545217775f098c3f005cd2ce272", "body": "Closes #1\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-1"]}');
INSERT INTO events VALUES (41, '2026-12-26T11:31:34.199Z', '/scratch/home/demo', 'T-0001', 'task.status', 'herd-cef20f08-1', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (42, '2026-12-26T11:31:34.274Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 1, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0001"}');
INSERT INTO events VALUES (43, '2026-12-26T11:31:34.304Z', '/scratch/home/demo', 'herd', 'herd.pr-detected', 'terminal', NULL, '{"issue": 1, "pr": 1, "url": null, "head": "f70a561dce982545217775f098c3f005cd2ce272", "ref": "T-0001"}');
INSERT INTO events VALUES (44, '2026-12-26T11:31:34.424Z', '/scratch/home/demo', 'herd', 'herd.retry', 'terminal', NULL, '{"issue": 3, "ref": "T-0003"}');
INSERT INTO events VALUES (45, '2026-12-26T11:31:34.541Z', '/scratch/home/demo', 'herd', 'herd.resume', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "owner": "herd-d06cba7d-3", "adapter": "script", "process": "8583 669779 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261226T113134Z-1.log", "claims": 1, "retries": 0, "answers": []}');
INSERT INTO events VALUES (46, '2026-12-26T11:31:34.553Z', '/scratch/home/demo', 'herd', 'herd.adapter-wait', 'terminal', NULL, '{"issue": null, "adapter": "script", "until": "2026-12-26T11:31:44.552Z"}');
INSERT INTO events VALUES (47, '2026-12-26T11:31:34.560Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 3, "ending": "rate-limit", "exitCode": 1, "usage": {}, "ref": "T-0003"}');
INSERT INTO events VALUES (48, '2026-12-26T11:31:44.598Z', '/scratch/home/demo', 'herd', 'herd.resume', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "owner": "herd-d06cba7d-3", "adapter": "script", "process": "10387 670784 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261226T113144Z-1.log", "claims": 1, "retries": 0, "answers": []}');
INSERT INTO events VALUES (49, '2026-12-26T11:31:44.769Z', '/scratch/home/demo', 'T-0003', 'delivery.claim', 'herd-d06cba7d-3', NULL, '{"text": "Claimed by herd-d06cba7d-3.", "owner": "herd-d06cba7d-3"}');
INSERT INTO events VALUES (50, '2026-12-26T11:31:44.770Z', '/scratch/home/demo', 'T-0003', 'task.claimed', 'herd-d06cba7d-3', NULL, '{"previous": null}');
INSERT INTO events VALUES (51, '2026-12-26T11:31:44.770Z', '/scratch/home/demo', 'T-0003', 'task.status', 'herd-d06cba7d-3', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (52, '2026-12-26T11:31:44.835Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 3, "owner": "herd-d06cba7d-3", "ref": "T-0003"}');
INSERT INTO events VALUES (53, '2026-12-26T11:31:44.842Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 3, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0003"}');
INSERT INTO events VALUES (54, '2026-12-26T11:31:44.869Z', '/scratch/home/demo', 'T-0003', 'delivery.attempt', 'terminal', NULL, '{"text": "Attempt 2 ended: The herd''s worker exited cleanly without submitting.", "attempt": 2, "owner": "herd-d06cba7d-3", "gate": null, "reason": "The herd''s worker exited cleanly without submitting."}');
INSERT INTO events VALUES (55, '2026-12-26T11:31:44.894Z', '/scratch/home/demo', 'T-0003', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "ready", "why": "The herd''s worker exited cleanly without submitting."}');
INSERT INTO events VALUES (56, '2026-12-26T11:31:44.965Z', '/scratch/home/demo', 'herd', 'herd.escalation', 'terminal', NULL, '{"issue": 3, "ref": "T-0003", "log": "/scratch/home/demo/.ratchet/logs/issue-3-20261226T113144Z-1.log", "givesUp": true, "key": "clean-exit:/scratch/home/demo/.ratchet/logs/issue-3-20261226T113144Z-1.log", "what": "Its worker exited cleanly without submitting.", "action": "Read the log and remove the cause, then run `ratchet herd run --issue 3`."}');
INSERT INTO events VALUES (57, '2026-12-26T11:31:45.078Z', '/scratch/home/demo', 'T-0001', 'task.review', 'terminal', NULL, '{"verdict": "changes", "text": "Handle the empty file.", "by": "owner", "content": "61702e9dd36c0cf0491e41223282d7bb3618e06a", "base": "cca822fe0ed722e1a6939ea56b5d47e429c3d9c9", "branch": "agent/issue-1", "head": "f70a561dce982545217775f098c3f005cd2ce272", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (58, '2026-12-26T11:31:45.182Z', '/scratch/home/demo', 'T-0001', 'task.edited', 'terminal', NULL, '{"text": "tags +rework", "tags": ["rework"]}');
INSERT INTO events VALUES (59, '2026-12-26T11:31:45.183Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'terminal', NULL, '{"previous": "herd-cef20f08-1"}');
INSERT INTO events VALUES (60, '2026-12-26T11:31:45.183Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "review", "to": "in_progress", "why": "owner asked for changes."}');
INSERT INTO events VALUES (61, '2026-12-26T11:31:45.190Z', '/scratch/home/demo', 'T-0001', 'delivery.rework', 'terminal', NULL, '{"text": "owner asked for changes.", "reviews": ["57"]}');
INSERT INTO events VALUES (62, '2026-12-26T11:31:45.228Z', '/scratch/home/demo', 'herd', 'herd.rework', 'terminal', NULL, '{"issue": 1, "ref": "T-0001", "owner": "herd-cef20f08-1", "adapter": "script", "process": "10551 670848 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-1-20261226T113145Z-1.log", "claims": 2, "retries": 2, "answers": ["review:57"]}');
INSERT INTO events VALUES (63, '2026-12-26T11:31:45.324Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'herd-cef20f08-1', NULL, '{"text": "Claimed by herd-cef20f08-1.", "owner": "herd-cef20f08-1"}');
INSERT INTO events VALUES (64, '2026-12-26T11:31:45.324Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'herd-cef20f08-1', NULL, '{"previous": "terminal"}');
INSERT INTO events VALUES (65, '2026-12-26T11:31:45.447Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 1, "owner": "herd-cef20f08-1", "ref": "T-0001"}');
INSERT INTO events VALUES (66, '2026-12-26T11:31:45.575Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'herd-cef20f08-1', NULL, '{"collection": "runs", "id": "run-2", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "b0a821fade7fcb7b5ddee1d536f31621dc240efb", "status": "pass"}, "task": "T-0001", "gen": 1, "rev": 2, "ledgerRev": 0}');
INSERT INTO events VALUES (67, '2026-12-26T11:31:45.750Z', '/scratch/home/demo', 'T-0001', 'delivery.submission', 'herd-cef20f08-1', NULL, '{"text": "Submitted 98c550b5056e.", "head": "98c550b5056edc4183c733b9f8980726eb9c3582", "body": "Closes #1\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-2"]}');
INSERT INTO events VALUES (68, '2026-12-26T11:31:45.752Z', '/scratch/home/demo', 'T-0001', 'task.edited', 'herd-cef20f08-1', NULL, '{"text": "tags -rework", "tags": []}');
INSERT INTO events VALUES (69, '2026-12-26T11:31:45.753Z', '/scratch/home/demo', 'T-0001', 'task.status', 'herd-cef20f08-1', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (70, '2026-12-26T11:31:45.868Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 1, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0001"}');
INSERT INTO events VALUES (71, '2026-12-26T11:31:45.929Z', '/scratch/home/demo', 'herd', 'herd.pr-detected', 'terminal', NULL, '{"issue": 1, "pr": 1, "url": null, "head": "98c550b5056edc4183c733b9f8980726eb9c3582", "ref": "T-0001"}');
INSERT INTO events VALUES (72, '2026-12-26T11:31:45.961Z', '/scratch/home/demo', 'herd', 'herd.worker-kill', 'terminal', NULL, '{"issue": 2, "reason": "interrupted", "ref": "T-0002"}');
INSERT INTO events VALUES (73, '2026-12-26T11:31:45.967Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 2, "ending": "interrupted", "exitCode": -15, "usage": {}, "ref": "T-0002"}');
INSERT INTO events VALUES (74, '2026-12-26T11:31:45.976Z', '/scratch/home/demo', 'herd', 'herd.run-ended', 'terminal', NULL, '{"issue": null, "isFinished": false}');
INSERT INTO events VALUES (75, '2026-12-26T11:31:46.068Z', '/scratch/home/demo', 'T-0001', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "Good.", "by": "owner", "content": "b0a821fade7fcb7b5ddee1d536f31621dc240efb", "base": "cca822fe0ed722e1a6939ea56b5d47e429c3d9c9", "branch": "agent/issue-1", "head": "98c550b5056edc4183c733b9f8980726eb9c3582", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (76, '2026-12-26T11:31:46.231Z', '/scratch/home/demo', 'T-0001', 'delivery.merge-failed', 'terminal', NULL, '{"text": "Not merged: It conflicts with main in . Merge main into it, and submit again.", "sha": "98c550b5056edc4183c733b9f8980726eb9c3582"}');
INSERT INTO events VALUES (77, '2026-12-26T11:31:46.246Z', '/scratch/home/demo', 'T-0001', 'delivery.attempt', 'terminal', NULL, '{"text": "Attempt 1 ended: Die Datei ist gr\u00f6\u00dfer als 1 GB \ud83d\ude42", "attempt": 1, "owner": "herd-cef20f08-1", "gate": null, "reason": "Die Datei ist gr\u00f6\u00dfer als 1 GB \ud83d\ude42"}');
INSERT INTO events VALUES (78, '2026-12-26T11:31:46.281Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "review", "to": "ready", "why": "Die Datei ist gr\u00f6\u00dfer als 1 GB \ud83d\ude42"}');
INSERT INTO events VALUES (79, '2026-12-26T11:31:46.308Z', '/scratch/home/demo', 'T-0001', 'delivery.claim', 'terminal', NULL, '{"text": "Claimed by ann.", "owner": "ann"}');
INSERT INTO events VALUES (80, '2026-12-26T11:31:46.308Z', '/scratch/home/demo', 'T-0001', 'task.claimed', 'terminal', NULL, '{"previous": null}');
INSERT INTO events VALUES (81, '2026-12-26T11:31:46.308Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (82, '2026-12-26T11:31:46.666Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-3", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "f5a257a02be5e94e9d32417c226007ca75c11dac", "status": "pass"}, "task": "T-0001", "gen": 1, "rev": 3, "ledgerRev": 0}');
INSERT INTO events VALUES (83, '2026-12-26T11:31:46.742Z', '/scratch/home/demo', 'T-0001', 'delivery.submission', 'terminal', NULL, '{"text": "Submitted fa1783299e14.", "head": "fa1783299e142ea8939a6212fca5c06fd184a907", "body": "Closes #1\n\nWhat was done.\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-3"]}');
INSERT INTO events VALUES (84, '2026-12-26T11:31:46.750Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (85, '2026-12-26T11:31:46.814Z', '/scratch/home/demo', 'T-0001', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "Good.", "by": "owner", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac", "base": "cca822fe0ed722e1a6939ea56b5d47e429c3d9c9", "branch": "agent/issue-1", "head": "fa1783299e142ea8939a6212fca5c06fd184a907", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (86, '2026-12-26T11:31:47.077Z', '/scratch/home/demo', 'T-0001', 'delivery.landed', 'terminal', NULL, '{"text": "Merged as d4fab65af2d1.", "commit": "d4fab65af2d14c8d806277047f23c84674db4be5"}');
INSERT INTO events VALUES (87, '2026-12-26T11:31:47.078Z', '/scratch/home/demo', 'T-0001', 'task.status', 'terminal', NULL, '{"from": "review", "to": "done", "why": "merged as d4fab65af2d1", "content": "f5a257a02be5e94e9d32417c226007ca75c11dac"}');
INSERT INTO events VALUES (88, '2026-12-26T11:31:47.083Z', '/scratch/home/demo', 'T-0001', 'delivery.merge', 'terminal', NULL, '{"text": "Merged fa1783299e14, of normal risk, approved by owner.", "sha": "fa1783299e142ea8939a6212fca5c06fd184a907", "commit": "d4fab65af2d14c8d806277047f23c84674db4be5", "tier": "normal", "checks": ["unbroken"], "verdict": {"approvedBy": ["owner"]}}');
INSERT INTO events VALUES (89, '2026-12-26T11:31:47.094Z', '/scratch/home/demo', 'T-0004', 'task.created', 'terminal', NULL, '{"after": [], "body": "## Acceptance criteria\n\n- [ ] it works", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "No plan made this"}');
INSERT INTO events VALUES (90, '2026-12-26T11:31:47.103Z', '/scratch/home/demo', 'T-0004', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (91, '2026-12-26T11:31:47.111Z', '/scratch/home/demo', 'herd', 'herd.run-started', 'terminal', NULL, '{"issue": null, "isRestart": true}');
INSERT INTO events VALUES (92, '2026-12-26T11:31:47.118Z', '/scratch/home/demo', 'herd', 'herd.count-ended', 'terminal', NULL, '{"issue": null, "spentUsd": 0.0}');
INSERT INTO events VALUES (93, '2026-12-26T11:31:47.134Z', '/scratch/home/demo', 'T-0004', 'delivery.skipped', 'terminal', NULL, '{"text": "No unattended agent was started. T-0004 has no plan file. Write one with `ratchet plan adopt`, or work on the item by hand.", "reason": "T-0004 has no plan file. Write one with `ratchet plan adopt`, or work on the item by hand."}');
INSERT INTO events VALUES (94, '2026-12-26T11:31:47.202Z', '/scratch/home/demo', 'herd', 'herd.run-ended', 'terminal', NULL, '{"issue": null, "isFinished": false}');
INSERT INTO events VALUES (95, '2026-12-26T11:31:47.230Z', '/scratch/home/demo', 'T-0005', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-plain -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": [], "title": "Build plain"}');
INSERT INTO events VALUES (96, '2026-12-26T11:31:47.235Z', '/scratch/home/demo', 'T-0006', 'task.created', 'terminal', NULL, '{"after": [], "body": "Why it matters.\n\n## Acceptance criteria\n\n- [ ] it works\n\n<!-- plan-id: 0001-risky -->", "checklist": [{"text": "it works", "proof": null}], "parent": null, "priority": 2, "status": "backlog", "tags": ["risk:high"], "title": "Build risky"}');
INSERT INTO events VALUES (97, '2026-12-26T11:31:47.241Z', '/scratch/home/demo', 'T-0005', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (98, '2026-12-26T11:31:47.246Z', '/scratch/home/demo', 'T-0006', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready", "why": "Its plan was synced."}');
INSERT INTO events VALUES (99, '2026-12-26T11:31:47.310Z', '/scratch/home/demo', 'herd', 'herd.run-started', 'terminal', NULL, '{"issue": null, "isRestart": false}');
INSERT INTO events VALUES (100, '2026-12-26T11:31:47.334Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 5, "ref": "T-0005", "owner": "herd-0bdf37b0-5", "adapter": "script", "process": "11167 671055 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-5-20261226T113147Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (101, '2026-12-26T11:31:47.466Z', '/scratch/home/demo', 'T-0005', 'delivery.claim', 'herd-0bdf37b0-5', NULL, '{"text": "Claimed by herd-0bdf37b0-5.", "owner": "herd-0bdf37b0-5"}');
INSERT INTO events VALUES (102, '2026-12-26T11:31:47.466Z', '/scratch/home/demo', 'T-0005', 'task.claimed', 'herd-0bdf37b0-5', NULL, '{"previous": null}');
INSERT INTO events VALUES (103, '2026-12-26T11:31:47.467Z', '/scratch/home/demo', 'T-0005', 'task.status', 'herd-0bdf37b0-5', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (104, '2026-12-26T11:31:47.506Z', '/scratch/home/demo', 'T-0005', 'task.bound', 'herd-0bdf37b0-5', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-5"}');
INSERT INTO events VALUES (105, '2026-12-26T11:31:47.603Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 5, "owner": "herd-0bdf37b0-5", "ref": "T-0005"}');
INSERT INTO events VALUES (106, '2026-12-26T11:31:47.666Z', '/scratch/home/demo', 'T-0005', 'checklist.done', 'herd-0bdf37b0-5', NULL, '{"n": 1, "text": "it works"}');
INSERT INTO events VALUES (107, '2026-12-26T11:31:47.962Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'herd-0bdf37b0-5', NULL, '{"collection": "runs", "id": "run-4", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-5", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "7c3512715e2a0aca5e7b28c6d4e6474a58f260a5", "status": "pass"}, "task": "T-0005", "gen": 1, "rev": 4, "ledgerRev": 0}');
INSERT INTO events VALUES (108, '2026-12-26T11:31:48.191Z', '/scratch/home/demo', 'T-0005', 'delivery.submission', 'herd-0bdf37b0-5', NULL, '{"text": "Submitted 2520574c1233.", "head": "2520574c12333dd4086695298bc4be2155d835cd", "body": "Closes #5\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-4"]}');
INSERT INTO events VALUES (109, '2026-12-26T11:31:48.194Z', '/scratch/home/demo', 'T-0005', 'task.status', 'herd-0bdf37b0-5', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (110, '2026-12-26T11:31:48.233Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 5, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0005"}');
INSERT INTO events VALUES (111, '2026-12-26T11:31:48.254Z', '/scratch/home/demo', 'herd', 'herd.pr-detected', 'terminal', NULL, '{"issue": 5, "pr": 5, "url": null, "head": "2520574c12333dd4086695298bc4be2155d835cd", "ref": "T-0005"}');
INSERT INTO events VALUES (112, '2026-12-26T11:31:48.306Z', '/scratch/home/demo', 'herd', 'herd.review', 'terminal', NULL, '{"issue": 5, "reviewer": "reviewer-6941348b-5", "head": "2520574c12333dd4086695298bc4be2155d835cd", "adapter": "script", "process": "11334 671155 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-5-20261226T113148Z-1.log", "ref": "T-0005"}');
INSERT INTO events VALUES (113, '2026-12-26T11:31:48.317Z', '/scratch/home/demo', 'herd', 'herd.review-exit', 'terminal', NULL, '{"issue": 5, "ending": "clean", "exitCode": 0, "usage": {}, "verdict": "approve", "text": "It gave no reasons.", "ref": "T-0005"}');
INSERT INTO events VALUES (114, '2026-12-26T11:31:48.503Z', '/scratch/home/demo', 'session/reviewer-6941348b-5', 'session.started', 'reviewer-6941348b-5', NULL, '{"source": "startup", "folder": "/scratch/home/demo", "host": "herd", "host_session": "reviewer-6941348b-5", "launcher": "platform", "mode": "headless", "process": null, "transcript": null, "repo": "/scratch/home/demo", "worktree": null, "branch": "main", "transcript_bytes": 0}');
INSERT INTO events VALUES (115, '2026-12-26T11:31:48.570Z', '/scratch/home/demo', 'T-0005', 'task.review', 'reviewer-6941348b-5', NULL, '{"verdict": "approve", "text": "It gave no reasons.", "by": "session", "content": "7c3512715e2a0aca5e7b28c6d4e6474a58f260a5", "base": "a19796dd52fde088386e83faef9d0cef23f60b7b", "branch": "agent/issue-5", "head": "2520574c12333dd4086695298bc4be2155d835cd", "checklist": [["it works", null]]}');
INSERT INTO events VALUES (116, '2026-12-26T11:31:48.582Z', '/scratch/home/demo', 'session/reviewer-6941348b-5', 'session.ended', 'reviewer-6941348b-5', NULL, '{"reason": "reviewed"}');
INSERT INTO events VALUES (117, '2026-12-26T11:31:48.918Z', '/scratch/home/demo', 'T-0005', 'delivery.landed', 'terminal', NULL, '{"text": "Merged as 629e67db0977.", "commit": "629e67db097709453c64dab340cb130e56f3355b"}');
INSERT INTO events VALUES (118, '2026-12-26T11:31:48.919Z', '/scratch/home/demo', 'T-0005', 'task.status', 'terminal', NULL, '{"from": "review", "to": "done", "why": "merged as 629e67db0977", "content": "7c3512715e2a0aca5e7b28c6d4e6474a58f260a5"}');
INSERT INTO events VALUES (119, '2026-12-26T11:31:48.927Z', '/scratch/home/demo', 'T-0005', 'delivery.merge', 'terminal', NULL, '{"text": "Merged 2520574c1233, of normal risk, approved by reviewer-6941348b-5.", "sha": "2520574c12333dd4086695298bc4be2155d835cd", "commit": "629e67db097709453c64dab340cb130e56f3355b", "tier": "normal", "checks": ["unbroken"], "verdict": {"approvedBy": ["reviewer-6941348b-5"]}}');
INSERT INTO events VALUES (120, '2026-12-26T11:31:48.974Z', '/scratch/home/demo', 'herd', 'herd.landed', 'terminal', NULL, '{"issue": 5, "head": "2520574c12333dd4086695298bc4be2155d835cd", "ref": "T-0005"}');
INSERT INTO events VALUES (121, '2026-12-26T11:31:49.043Z', '/scratch/home/demo', 'herd', 'herd.run-ended', 'terminal', NULL, '{"issue": null, "isFinished": true}');
INSERT INTO events VALUES (122, '2026-12-26T11:31:49.078Z', '/scratch/home/demo', 'herd', 'herd.run-started', 'terminal', NULL, '{"issue": null, "isRestart": false}');
INSERT INTO events VALUES (123, '2026-12-26T11:31:49.094Z', '/scratch/home/demo', 'herd', 'herd.dispatch', 'terminal', NULL, '{"issue": 6, "ref": "T-0006", "owner": "herd-4accfe24-6", "adapter": "script", "process": "11554 671233 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-6-20261226T113149Z-1.log", "claims": 0, "retries": 0, "answers": []}');
INSERT INTO events VALUES (124, '2026-12-26T11:31:49.200Z', '/scratch/home/demo', 'T-0006', 'delivery.claim', 'herd-4accfe24-6', NULL, '{"text": "Claimed by herd-4accfe24-6.", "owner": "herd-4accfe24-6"}');
INSERT INTO events VALUES (125, '2026-12-26T11:31:49.200Z', '/scratch/home/demo', 'T-0006', 'task.claimed', 'herd-4accfe24-6', NULL, '{"previous": null}');
INSERT INTO events VALUES (126, '2026-12-26T11:31:49.200Z', '/scratch/home/demo', 'T-0006', 'task.status', 'herd-4accfe24-6', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (127, '2026-12-26T11:31:49.234Z', '/scratch/home/demo', 'T-0006', 'task.bound', 'herd-4accfe24-6', NULL, '{"worktree": "/scratch/home/demo/.worktrees/issue-6"}');
INSERT INTO events VALUES (128, '2026-12-26T11:31:49.341Z', '/scratch/home/demo', 'herd', 'herd.claim-detected', 'terminal', NULL, '{"issue": 6, "owner": "herd-4accfe24-6", "ref": "T-0006"}');
INSERT INTO events VALUES (129, '2026-12-26T11:31:49.374Z', '/scratch/home/demo', 'T-0006', 'checklist.done', 'herd-4accfe24-6', NULL, '{"n": 1, "text": "it works"}');
INSERT INTO events VALUES (130, '2026-12-26T11:31:49.630Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'herd-4accfe24-6', NULL, '{"collection": "runs", "id": "run-5", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.01, "checkout": "/scratch/home/demo/.worktrees/issue-6", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "b3572d9a224f79b6d72eb125325f5006ef6435c8", "status": "pass"}, "task": "T-0006", "gen": 1, "rev": 5, "ledgerRev": 0}');
INSERT INTO events VALUES (131, '2026-12-26T11:31:49.820Z', '/scratch/home/demo', 'T-0006', 'delivery.submission', 'herd-4accfe24-6', NULL, '{"text": "Submitted 5866c4f31bc0.", "head": "5866c4f31bc0eca873dcd3220afb3e096ebb2235", "body": "Closes #6\n", "gates": [{"name": "unbroken", "status": "passed"}], "runs": ["run-5"]}');
INSERT INTO events VALUES (132, '2026-12-26T11:31:49.847Z', '/scratch/home/demo', 'T-0006', 'task.status', 'herd-4accfe24-6', NULL, '{"from": "in_progress", "to": "review", "why": "submitted"}');
INSERT INTO events VALUES (133, '2026-12-26T11:31:49.891Z', '/scratch/home/demo', 'herd', 'herd.worker-exit', 'terminal', NULL, '{"issue": 6, "ending": "clean", "exitCode": 0, "usage": {}, "ref": "T-0006"}');
INSERT INTO events VALUES (134, '2026-12-26T11:31:49.913Z', '/scratch/home/demo', 'herd', 'herd.pr-detected', 'terminal', NULL, '{"issue": 6, "pr": 6, "url": null, "head": "5866c4f31bc0eca873dcd3220afb3e096ebb2235", "ref": "T-0006"}');
INSERT INTO events VALUES (135, '2026-12-26T11:31:49.979Z', '/scratch/home/demo', 'herd', 'herd.review', 'terminal', NULL, '{"issue": 6, "reviewer": "reviewer-627e16ef-6", "head": "5866c4f31bc0eca873dcd3220afb3e096ebb2235", "adapter": "script", "process": "11747 671323 vm/pid:[4026531836]", "boot": "e1b79b2e-c4f9-4fc1-8caa-91d46647cf78", "log": "/scratch/home/demo/.ratchet/logs/issue-6-20261226T113149Z-2.log", "ref": "T-0006"}');
INSERT INTO events VALUES (136, '2026-12-26T11:31:50.084Z', '/scratch/home/demo', 'herd', 'herd.review-exit', 'terminal', NULL, '{"issue": 6, "ending": "clean", "exitCode": 0, "usage": {}, "verdict": "approve", "text": "It gave no reasons.", "ref": "T-0006"}');
INSERT INTO events VALUES (137, '2026-12-26T11:31:50.286Z', '/scratch/home/demo', 'T-0006', 'delivery.reviewed', 'terminal', NULL, '{"text": "The herd''s reviewer found no fault in 5866c4f31bc0.\n\nIt gave no reasons.", "reviewer": "reviewer-627e16ef-6", "sha": "5866c4f31bc0eca873dcd3220afb3e096ebb2235"}');
INSERT INTO events VALUES (138, '2026-12-26T11:31:50.371Z', '/scratch/home/demo', 'herd', 'herd.run-ended', 'terminal', NULL, '{"issue": null, "isFinished": true}');
INSERT INTO events VALUES (139, '2026-12-26T11:31:50.374Z', '/scratch/home/demo', 'T-0003', 'delivery.locked', 'terminal', NULL, '{"text": "Its lock is taken.", "attempt": 1}');
INSERT INTO events VALUES (140, '2026-12-26T11:31:50.379Z', '/scratch/home/demo', 'T-0003', 'delivery.parked', 'terminal', NULL, '{"text": "It was merged, and then reopened."}');
INSERT INTO events VALUES (141, '2026-12-26T11:31:50.386Z', '/scratch/home/demo', 'T-0003', 'delivery.unblocked', 'terminal', NULL, '{"text": "Its blockers are all closed."}');
INSERT INTO events VALUES (142, '2026-12-26T11:31:50.398Z', '/scratch/home/demo', 'T-0007', 'task.created', 'terminal', NULL, '{"after": [], "body": "", "checklist": [{"text": "it works", "proof": "test -d ."}], "parent": null, "priority": 3, "status": "backlog", "tags": [], "title": "Work"}');
INSERT INTO events VALUES (143, '2026-12-26T11:31:50.403Z', '/scratch/home/demo', 'T-0007', 'task.status', 'worker', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (144, '2026-12-26T11:31:50.404Z', '/scratch/home/demo', 'T-0007', 'task.claimed', 'worker', NULL, '{"previous": null}');
INSERT INTO events VALUES (145, '2026-12-26T11:31:50.405Z', '/scratch/home/demo', 'T-0007', 'task.status', 'worker', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (146, '2026-12-26T11:31:50.444Z', '/scratch/home/demo', 'T-0007', 'task.bound', 'worker', NULL, '{"worktree": "/scratch/home/demo/.worktrees/T-0007", "branch": "task/T-0007"}');
INSERT INTO events VALUES (147, '2026-12-26T11:31:50.512Z', '/scratch/home/demo', 'T-0007', 'proof.run', 'worker', NULL, '{"n": 1, "command": "test -d .", "exit_code": 0, "timed_out": false, "tail": "", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "seconds": 0.0}');
INSERT INTO events VALUES (148, '2026-12-26T11:31:50.537Z', '/scratch/home/demo', 'T-0007', 'checklist.done', 'worker', NULL, '{"n": 1, "text": "it works"}');
INSERT INTO events VALUES (149, '2026-12-26T11:31:50.580Z', '/scratch/home/demo', 'T-0007', 'task.status', 'worker', NULL, '{"from": "in_progress", "to": "review"}');
INSERT INTO events VALUES (150, '2026-12-26T11:31:50.775Z', '/scratch/home/demo', 'T-0007', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "Read it", "by": "owner", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "base": "629e67db097709453c64dab340cb130e56f3355b", "branch": "task/T-0007", "head": "79325c0d8599374f7f00bc78c2f062c75df5a5c5", "checklist": [["it works", "test -d ."]]}');
INSERT INTO events VALUES (151, '2026-12-26T11:31:50.824Z', '/scratch/home/demo', 'T-0008', 'task.created', 'terminal', NULL, '{"after": [], "body": "", "checklist": [{"text": "it works", "proof": "test -d ."}], "parent": null, "priority": 3, "status": "backlog", "tags": [], "title": "Work"}');
INSERT INTO events VALUES (152, '2026-12-26T11:31:50.840Z', '/scratch/home/demo', 'T-0008', 'task.status', 'worker', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (153, '2026-12-26T11:31:50.841Z', '/scratch/home/demo', 'T-0008', 'task.claimed', 'worker', NULL, '{"previous": null}');
INSERT INTO events VALUES (154, '2026-12-26T11:31:50.841Z', '/scratch/home/demo', 'T-0008', 'task.status', 'worker', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (155, '2026-12-26T11:31:50.906Z', '/scratch/home/demo', 'T-0008', 'task.bound', 'worker', NULL, '{"worktree": "/scratch/home/demo/.worktrees/T-0008", "branch": "task/T-0008"}');
INSERT INTO events VALUES (156, '2026-12-26T11:31:50.970Z', '/scratch/home/demo', 'T-0008', 'proof.run', 'worker', NULL, '{"n": 1, "command": "test -d .", "exit_code": 0, "timed_out": false, "tail": "", "content": "121c63be6cda2c014e04f315156c2e592a8dabb7", "seconds": 0.0}');
INSERT INTO events VALUES (157, '2026-12-26T11:31:50.990Z', '/scratch/home/demo', 'T-0008', 'checklist.done', 'worker', NULL, '{"n": 1, "text": "it works"}');
INSERT INTO events VALUES (158, '2026-12-26T11:31:51.029Z', '/scratch/home/demo', 'T-0008', 'task.status', 'worker', NULL, '{"from": "in_progress", "to": "review"}');
INSERT INTO events VALUES (159, '2026-12-26T11:31:51.122Z', '/scratch/home/demo', 'T-0008', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "Read it", "by": "owner", "content": "121c63be6cda2c014e04f315156c2e592a8dabb7", "base": "629e67db097709453c64dab340cb130e56f3355b", "branch": "task/T-0008", "head": "bbb4e6910f3a0b4cdfbd3c261a9bc5373ebfcffc", "checklist": [["it works", "test -d ."]]}');
INSERT INTO events VALUES (160, '2026-12-26T11:31:51.293Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-6", "set": {"command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/.cache/ratchet/checkouts/ccbac68a43601018-0/tree", "target": "", "artifactId": null, "rev": null, "gate": "the check unbroken", "hash": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "status": "pass"}, "task": null, "gen": 1, "rev": 6, "ledgerRev": 0}');
INSERT INTO events VALUES (161, '2026-12-26T11:31:51.340Z', '/scratch/home/demo', 'T-0007', 'task.landed', 'terminal', NULL, '{"base": "main", "head": "79325c0d8599374f7f00bc78c2f062c75df5a5c5", "commit": "5e440062ac8a93f22b3a72ae35cd707e868abdd4", "text": "landed on main as 5e440062ac8a"}');
INSERT INTO events VALUES (162, '2026-12-26T11:31:51.341Z', '/scratch/home/demo', 'T-0007', 'task.status', 'terminal', NULL, '{"from": "review", "to": "done", "why": "landed on main as 5e440062ac8a", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9"}');
INSERT INTO events VALUES (163, '2026-12-26T11:31:51.455Z', '/scratch/home/demo', 'T-0008', 'task.landing_failed', 'terminal', NULL, '{"base": "main", "head": "bbb4e6910f3a0b4cdfbd3c261a9bc5373ebfcffc", "reason": "conflict", "text": "It conflicts with main in landed.txt. Bring its branch up to date with main, resolve the conflict, and have it reviewed again.", "output": "Auto-merging landed.txt\nCONFLICT (add/add): Merge conflict in landed.txt"}');
INSERT INTO events VALUES (164, '2026-12-26T11:31:51.455Z', '/scratch/home/demo', 'T-0008', 'task.status', 'terminal', NULL, '{"from": "review", "to": "in_progress", "why": "it did not land"}');
INSERT INTO events VALUES (165, '2026-12-26T11:31:51.466Z', '/scratch/home/demo', 'evidence', 'evidence.state.set', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"objective": "An earlier one"}, "task": null, "gen": 1, "rev": 7, "ledgerRev": 0}');
INSERT INTO events VALUES (166, '2026-12-26T11:31:51.472Z', '/scratch/home/demo', 'evidence', 'evidence.reset', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"reset": {"owner": "me", "reason": "A new start"}, "cleanRev": 8}, "task": null, "gen": 2, "rev": 8, "ledgerRev": 0}');
INSERT INTO events VALUES (167, '2026-12-26T11:31:51.482Z', '/scratch/home/demo', 'evidence', 'evidence.state.set', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"objective": "Parse fast"}, "task": null, "gen": 2, "rev": 9, "ledgerRev": 0}');
INSERT INTO events VALUES (168, '2026-12-26T11:31:51.487Z', '/scratch/home/demo', 'evidence', 'evidence.ledger.updated', 'terminal', NULL, '{"collection": "features", "id": "feat-1", "set": {"area": "", "workflow": "", "routes": [], "status": "discovered", "name": "Parsing"}, "task": null, "gen": 2, "rev": 9, "ledgerRev": 1}');
INSERT INTO events VALUES (169, '2026-12-26T11:31:51.492Z', '/scratch/home/demo', 'evidence', 'evidence.state.appended', 'terminal', NULL, '{"collection": "assumptions", "id": "asm-1", "set": {"text": "It is UTF-8", "killTest": "Try UTF-16", "status": "untested", "evidence": ""}, "task": null, "gen": 2, "rev": 10, "ledgerRev": 1}');
INSERT INTO events VALUES (170, '2026-12-26T11:31:51.496Z', '/scratch/home/demo', 'evidence', 'evidence.assumption.closed', 'terminal', NULL, '{"collection": "assumptions", "id": "asm-1", "set": {"status": "killed", "evidence": "It is not"}, "task": null, "gen": 2, "rev": 11, "ledgerRev": 1}');
INSERT INTO events VALUES (171, '2026-12-26T11:31:51.500Z', '/scratch/home/demo', 'evidence', 'evidence.state.appended', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-1", "set": {"text": "Who reads it?", "status": "open", "evidence": ""}, "task": null, "gen": 2, "rev": 12, "ledgerRev": 1}');
INSERT INTO events VALUES (172, '2026-12-26T11:31:51.504Z', '/scratch/home/demo', 'evidence', 'evidence.state.appended', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-2", "set": {"text": "How large?", "status": "open", "evidence": ""}, "task": null, "gen": 2, "rev": 13, "ledgerRev": 1}');
INSERT INTO events VALUES (173, '2026-12-26T11:31:51.507Z', '/scratch/home/demo', 'evidence', 'evidence.loop.closed', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-1", "set": {"status": "closed", "evidence": "Asked"}, "task": null, "gen": 2, "rev": 14, "ledgerRev": 1}');
INSERT INTO events VALUES (174, '2026-12-26T11:31:51.511Z', '/scratch/home/demo', 'evidence', 'evidence.loop.parked', 'terminal', NULL, '{"collection": "openLoops", "id": "loop-2", "set": {"status": "parked", "owner": "me", "revisitTrigger": "v2"}, "task": null, "gen": 2, "rev": 15, "ledgerRev": 1}');
INSERT INTO events VALUES (175, '2026-12-26T11:31:51.518Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.added', 'terminal', NULL, '{"collection": "artifacts", "id": "art-1", "set": {"kind": "artifact", "path": "src/app.py", "status": "v0", "holes": [], "revises": null, "title": "src/app.py", "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "rev": 1}, "task": null, "gen": 2, "rev": 16, "ledgerRev": 1}');
INSERT INTO events VALUES (176, '2026-12-26T11:31:51.521Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.revised', 'terminal', NULL, '{"collection": "artifacts", "id": "art-1", "set": {"rev": 2, "title": "The app"}, "task": null, "gen": 2, "rev": 17, "ledgerRev": 1}');
INSERT INTO events VALUES (177, '2026-12-26T11:31:51.535Z', '/scratch/home/demo', 'evidence', 'evidence.defect.added', 'terminal', NULL, '{"collection": "defects", "id": "def-1", "set": {"severity": "medium", "status": "open", "summary": "It breaks", "artifact": "art-1", "feature": null, "repro": "true", "log": [{"at": "2026-12-26T11:31:51.535Z", "status": "open", "note": "filed"}]}, "task": null, "gen": 2, "rev": 18, "ledgerRev": 2}');
INSERT INTO events VALUES (178, '2026-12-26T11:31:51.554Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-1", "set": {"command": "true", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8"}, "task": null, "gen": 2, "rev": 19, "ledgerRev": 2}');
INSERT INTO events VALUES (179, '2026-12-26T11:31:51.557Z', '/scratch/home/demo', 'evidence', 'evidence.defect.changed', 'terminal', NULL, '{"collection": "defects", "id": "def-1", "set": {"status": "resolved", "log": [{"at": "2026-12-26T11:31:51.535Z", "status": "open", "note": "filed"}, {"at": "2026-12-26T11:31:51.557Z", "status": "resolved", "note": "Mended"}], "evidence": "Mended", "proof": "executed", "run": "run-1", "ran": "true"}, "task": null, "gen": 2, "rev": 20, "ledgerRev": 3}');
INSERT INTO events VALUES (180, '2026-12-26T11:31:51.578Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-2", "set": {"command": "git grep -q --untracked -e = -e def -- ''*app.py''", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.01, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8"}, "task": null, "gen": 2, "rev": 21, "ledgerRev": 3}');
INSERT INTO events VALUES (181, '2026-12-26T11:31:51.637Z', '/scratch/home/demo', 'evidence', 'evidence.run', 'terminal', NULL, '{"collection": "runs", "id": "run-2", "set": {"dependsOnTarget": true, "doubt": null}, "task": null, "gen": 2, "rev": 22, "ledgerRev": 3}');
INSERT INTO events VALUES (182, '2026-12-26T11:31:51.642Z', '/scratch/home/demo', 'evidence', 'evidence.verdict', 'terminal', NULL, '{"collection": "verdicts", "id": "verdict-1", "set": {"status": "KEEP", "target": "src/app.py", "verdict": "KEEP", "goal": "", "iteration": null, "mode": "code", "pressure": null, "chosenMutation": "", "filesTouched": [], "verification": {"runs": ["run-2"], "manualChecks": [], "result": ""}, "seam": {"testedSeam": "cli", "shipSeam": "cli", "seamMatch": "exact", "evidenceType": null, "method": "", "independentFromBuilderMethod": true, "proxyWarning": null, "waiver": null}, "artifactId": "art-1", "remainingRisks": [], "nextEdge": "", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "runs": ["run-2"], "proof": "executed", "dependsOnTarget": true}, "task": null, "gen": 2, "rev": 23, "ledgerRev": 3}');
INSERT INTO events VALUES (183, '2026-12-26T11:31:51.647Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.closed', 'terminal', NULL, '{"collection": "artifacts", "id": "art-1", "set": {"status": "closed", "closedHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "closedIn": "/scratch/home/demo", "mainHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "waivedHoles": [], "owner": "", "reason": ""}, "task": null, "gen": 2, "rev": 24, "ledgerRev": 3}');
INSERT INTO events VALUES (184, '2026-12-26T11:31:51.651Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.added', 'terminal', NULL, '{"collection": "artifacts", "id": "art-2", "set": {"kind": "artifact", "path": "README.md", "status": "v0", "holes": [], "revises": null, "title": "README.md", "hash": "bc70e26f40b8816eb177813dda1f5f529a27a4641d45aa19cae2348a8c6a5fe9", "rev": 1}, "task": null, "gen": 2, "rev": 25, "ledgerRev": 3}');
INSERT INTO events VALUES (185, '2026-12-26T11:31:51.655Z', '/scratch/home/demo', 'evidence', 'evidence.artifact.retracted', 'terminal', NULL, '{"collection": "artifacts", "id": "art-2", "set": {"status": "retracted", "reason": "Not needed", "supersededBy": null}, "task": null, "gen": 2, "rev": 26, "ledgerRev": 3}');
INSERT INTO events VALUES (186, '2026-12-26T11:31:52.596Z', '/scratch/home/demo', 'evidence', 'evidence.state.set', 'mcp-bbb0bdd28020', NULL, '{"collection": "state", "id": "state", "set": {"title": "By a client"}, "task": null, "gen": 2, "rev": 27, "ledgerRev": 3}');
INSERT INTO events VALUES (187, '2026-12-26T11:31:52.597Z', '/scratch/home/demo', 'evidence', 'evidence.operation', 'mcp-bbb0bdd28020', NULL, '{"collection": "operations", "id": "9f310b7e3f0048058fc7fbf09c593ae7", "set": {"tool": "state.set", "argumentHash": "41a1fa223d210af0f0991d123a576f48e42777a3688521d6c7f6ba952fdc3427", "result": {"state": {"title": "By a client", "objective": "Parse fast", "bottleneck": "", "phase": "idle", "nextAction": "", "nextCommand": "", "tags": [], "lastCompileAt": null, "checkpoint": null, "dirty": true, "rev": 27, "gen": 2}, "stateRev": 27, "stateGen": 2, "ledgerRev": 3, "ledgerGen": 2}}, "task": null, "gen": 2, "rev": 27, "ledgerRev": 3}');
INSERT INTO events VALUES (188, '2026-12-26T11:31:52.639Z', '/scratch/home/demo', 'evidence', 'evidence.compiled', 'terminal', NULL, '{"collection": "state", "id": "state", "set": {"lastCompileAt": "2026-12-26T11:31:52.639Z", "checkpoint": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "cleanRev": 28}, "task": null, "gen": 2, "rev": 28, "ledgerRev": 3}');
INSERT INTO events VALUES (189, '2026-12-26T11:31:52.894Z', '/scratch/home/demo', 'loops', 'loop.started', 'terminal', NULL, '{"run": "R-0001", "loop": "torque", "name": "src", "settings": {"path": "src", "description": "", "agent": "shell", "model": null, "clicks": 2, "test_command": "ls src/app.py", "modes": [], "focuses": [], "goal": "", "require_gain": false, "dry_run": false, "destination": "branch", "branch": "ratchet/src-20261226-113152", "started_on": "main", "base": "5e440062ac8a93f22b3a72ae35cd707e868abdd4", "score": 64, "scan": {"score": 64, "files": 1, "lines": 2, "categories": [{"name": "Code Quality", "points": 24, "max": 24, "checks": [{"name": "function length", "points": 6, "max": 6, "applies": true, "detail": "2 lines on average"}, {"name": "line length", "points": 6, "max": 6, "applies": true, "detail": "0 long lines"}, {"name": "dead code", "points": 6, "max": 6, "applies": true, "detail": "0 commented-out lines, 0 TODOs"}, {"name": "duplication", "points": 6, "max": 6, "applies": true, "detail": "0 repeated lines"}]}, {"name": "Testing", "points": 0, "max": 20, "checks": [{"name": "coverage ratio", "points": 0, "max": 8, "applies": true, "detail": "0 test files for 1 source file"}, {"name": "edge case depth", "points": 0, "max": 6, "applies": true, "detail": "0 edge cases"}, {"name": "test quality", "points": 0, "max": 6, "applies": true, "detail": "no test cases"}]}, {"name": "Security", "points": 16, "max": 16, "checks": [{"name": "secrets", "points": 4, "max": 4, "applies": true, "detail": "0 secrets"}, {"name": "unsafe calls", "points": 5, "max": 5, "applies": true, "detail": "0 unsafe calls"}, {"name": "input validation", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "auth and rate limiting", "points": 3, "max": 3, "applies": false, "detail": "n/a"}]}, {"name": "Error Handling", "points": 10, "max": 14, "checks": [{"name": "try/catch coverage", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "empty catches", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "structured logging", "points": 0, "max": 4, "applies": true, "detail": "no logger"}]}, {"name": "Performance", "points": 14, "max": 14, "checks": [{"name": "async patterns", "points": 5, "max": 5, "applies": false, "detail": "n/a"}, {"name": "console cleanup", "points": 5, "max": 5, "applies": true, "detail": "0 debug prints"}, {"name": "import hygiene", "points": 4, "max": 4, "applies": true, "detail": "0 bad imports"}]}, {"name": "Type Safety", "points": 0, "max": 12, "checks": [{"name": "strict config", "points": 0, "max": 7, "applies": true, "detail": "no type checker is set up for Python"}, {"name": "any count", "points": 0, "max": 5, "applies": true, "detail": "untyped code"}]}], "findings": [{"check": "coverage ratio", "path": "src/app.py", "line": 1, "message": "no test file is named after this one", "points": 8.0}, {"check": "strict config", "path": "src/app.py", "line": 1, "message": "no type checker is set up for Python", "points": 7.0}, {"check": "edge case depth", "path": "src/app.py", "line": 1, "message": "the project has 0 tests of errors or of empty, invalid or boundary input", "points": 6.0}, {"check": "test quality", "path": "src/app.py", "line": 1, "message": "the project has no test cases", "points": 6.0}, {"check": "any count", "path": "src/app.py", "line": 1, "message": "most of the project has no types", "points": 5.0}, {"check": "structured logging", "path": "src/app.py", "line": 1, "message": "no failure is logged through a logging library", "points": 4.0}], "finding_count": 6}, "process": "8381 668384 vm/pid:[4026531836]"}}');
INSERT INTO events VALUES (190, '2026-12-26T11:31:53.121Z', '/scratch/home/demo', 'loop/R-0001', 'loop.attempt', 'terminal', NULL, '{"run": "R-0001", "number": 1, "candidate": 1, "agent": "shell", "model": null, "summary": "Add a limit", "files": ["src/app.py"], "status": "kept", "judge": "scan", "reason": null, "detail": "", "patch": "/scratch/home/.ratchet/patches/ccbac68a43601018/R-0001/1-1.patch", "score_before": 64, "score_after": 64, "samples": [], "seconds": 0.13, "commit": "95ebb0d61b38d5c02159afb4995ced150a672fa7", "tokens": 0, "cost": null, "runs": [{"command": "ls src/app.py", "exit_code": 0, "timed_out": false, "tail": "src/app.py", "content": "32c536a4c7091704d4e4affa3593af08bb0d02f3", "seconds": 0.0}, {"command": "test ! -e broken", "exit_code": 0, "timed_out": false, "tail": "", "content": "32c536a4c7091704d4e4affa3593af08bb0d02f3", "seconds": 0.0}], "lines_added": 1, "lines_removed": 0, "findings_after": 6, "no_gain": "no test fails without the change, and the scan rates it no better", "fixed": 0, "scan": {"score": 64, "files": 1, "lines": 3, "categories": [{"name": "Code Quality", "points": 24, "max": 24, "checks": [{"name": "function length", "points": 6, "max": 6, "applies": true, "detail": "2 lines on average"}, {"name": "line length", "points": 6, "max": 6, "applies": true, "detail": "0 long lines"}, {"name": "dead code", "points": 6, "max": 6, "applies": true, "detail": "0 commented-out lines, 0 TODOs"}, {"name": "duplication", "points": 6, "max": 6, "applies": true, "detail": "0 repeated lines"}]}, {"name": "Testing", "points": 0, "max": 20, "checks": [{"name": "coverage ratio", "points": 0, "max": 8, "applies": true, "detail": "0 test files for 1 source file"}, {"name": "edge case depth", "points": 0, "max": 6, "applies": true, "detail": "0 edge cases"}, {"name": "test quality", "points": 0, "max": 6, "applies": true, "detail": "no test cases"}]}, {"name": "Security", "points": 16, "max": 16, "checks": [{"name": "secrets", "points": 4, "max": 4, "applies": true, "detail": "0 secrets"}, {"name": "unsafe calls", "points": 5, "max": 5, "applies": true, "detail": "0 unsafe calls"}, {"name": "input validation", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "auth and rate limiting", "points": 3, "max": 3, "applies": false, "detail": "n/a"}]}, {"name": "Error Handling", "points": 10, "max": 14, "checks": [{"name": "try/catch coverage", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "empty catches", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "structured logging", "points": 0, "max": 4, "applies": true, "detail": "no logger"}]}, {"name": "Performance", "points": 14, "max": 14, "checks": [{"name": "async patterns", "points": 5, "max": 5, "applies": false, "detail": "n/a"}, {"name": "console cleanup", "points": 5, "max": 5, "applies": true, "detail": "0 debug prints"}, {"name": "import hygiene", "points": 4, "max": 4, "applies": true, "detail": "0 bad imports"}]}, {"name": "Type Safety", "points": 0, "max": 12, "checks": [{"name": "strict config", "points": 0, "max": 7, "applies": true, "detail": "no type checker is set up for Python"}, {"name": "any count", "points": 0, "max": 5, "applies": true, "detail": "untyped code"}]}], "findings": [{"check": "coverage ratio", "path": "src/app.py", "line": 1, "message": "no test file is named after this one", "points": 8.0}, {"check": "strict config", "path": "src/app.py", "line": 1, "message": "no type checker is set up for Python", "points": 7.0}, {"check": "edge case depth", "path": "src/app.py", "line": 1, "message": "the project has 0 tests of errors or of empty, invalid or boundary input", "points": 6.0}, {"check": "test quality", "path": "src/app.py", "line": 1, "message": "the project has no test cases", "points": 6.0}, {"check": "any count", "path": "src/app.py", "line": 1, "message": "most of the project has no types", "points": 5.0}, {"check": "structured logging", "path": "src/app.py", "line": 1, "message": "no failure is logged through a logging library", "points": 4.0}], "finding_count": 6}, "findings_before": 6, "focus": null}');
INSERT INTO events VALUES (191, '2026-12-26T11:31:53.249Z', '/scratch/home/demo', 'loop/R-0001', 'loop.attempt', 'terminal', NULL, '{"run": "R-0001", "number": 2, "candidate": 1, "agent": "shell", "model": null, "summary": "", "files": ["src/app.py"], "status": "discarded", "judge": "tests", "reason": "`ls src/app.py` exited 2", "detail": "ls: cannot access ''src/app.py'': No such file or directory", "patch": "/scratch/home/.ratchet/patches/ccbac68a43601018/R-0001/2-1.patch", "score_before": 64, "score_after": null, "samples": [], "seconds": 0.02, "commit": null, "tokens": 0, "cost": null, "runs": [{"command": "ls src/app.py", "exit_code": 2, "timed_out": false, "tail": "ls: cannot access ''src/app.py'': No such file or directory", "content": "17385ccaafe517b68855d926906967a77276e0db", "seconds": 0.01}], "findings_before": 6, "focus": null}');
INSERT INTO events VALUES (192, '2026-12-26T11:31:53.285Z', '/scratch/home/demo', 'loops', 'loop.ended', 'terminal', NULL, '{"run": "R-0001", "stop_reason": "finished", "result": {"scan": {"score": 64, "files": 1, "lines": 3, "categories": [{"name": "Code Quality", "points": 24, "max": 24, "checks": [{"name": "function length", "points": 6, "max": 6, "applies": true, "detail": "2 lines on average"}, {"name": "line length", "points": 6, "max": 6, "applies": true, "detail": "0 long lines"}, {"name": "dead code", "points": 6, "max": 6, "applies": true, "detail": "0 commented-out lines, 0 TODOs"}, {"name": "duplication", "points": 6, "max": 6, "applies": true, "detail": "0 repeated lines"}]}, {"name": "Testing", "points": 0, "max": 20, "checks": [{"name": "coverage ratio", "points": 0, "max": 8, "applies": true, "detail": "0 test files for 1 source file"}, {"name": "edge case depth", "points": 0, "max": 6, "applies": true, "detail": "0 edge cases"}, {"name": "test quality", "points": 0, "max": 6, "applies": true, "detail": "no test cases"}]}, {"name": "Security", "points": 16, "max": 16, "checks": [{"name": "secrets", "points": 4, "max": 4, "applies": true, "detail": "0 secrets"}, {"name": "unsafe calls", "points": 5, "max": 5, "applies": true, "detail": "0 unsafe calls"}, {"name": "input validation", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "auth and rate limiting", "points": 3, "max": 3, "applies": false, "detail": "n/a"}]}, {"name": "Error Handling", "points": 10, "max": 14, "checks": [{"name": "try/catch coverage", "points": 4, "max": 4, "applies": false, "detail": "n/a"}, {"name": "empty catches", "points": 6, "max": 6, "applies": false, "detail": "n/a"}, {"name": "structured logging", "points": 0, "max": 4, "applies": true, "detail": "no logger"}]}, {"name": "Performance", "points": 14, "max": 14, "checks": [{"name": "async patterns", "points": 5, "max": 5, "applies": false, "detail": "n/a"}, {"name": "console cleanup", "points": 5, "max": 5, "applies": true, "detail": "0 debug prints"}, {"name": "import hygiene", "points": 4, "max": 4, "applies": true, "detail": "0 bad imports"}]}, {"name": "Type Safety", "points": 0, "max": 12, "checks": [{"name": "strict config", "points": 0, "max": 7, "applies": true, "detail": "no type checker is set up for Python"}, {"name": "any count", "points": 0, "max": 5, "applies": true, "detail": "untyped code"}]}], "findings": [{"check": "coverage ratio", "path": "src/app.py", "line": 1, "message": "no test file is named after this one", "points": 8.0}, {"check": "strict config", "path": "src/app.py", "line": 1, "message": "no type checker is set up for Python", "points": 7.0}, {"check": "edge case depth", "path": "src/app.py", "line": 1, "message": "the project has 0 tests of errors or of empty, invalid or boundary input", "points": 6.0}, {"check": "test quality", "path": "src/app.py", "line": 1, "message": "the project has no test cases", "points": 6.0}, {"check": "any count", "path": "src/app.py", "line": 1, "message": "most of the project has no types", "points": 5.0}, {"check": "structured logging", "path": "src/app.py", "line": 1, "message": "no failure is logged through a logging library", "points": 4.0}], "finding_count": 6}, "seconds": 0.3, "patch": null}}');
INSERT INTO events VALUES (193, '2026-12-26T11:31:53.338Z', '/scratch/home/demo', 'loop/R-0001', 'loop.tightened', 'terminal', NULL, '{"run": "R-0001"}');
INSERT INTO events VALUES (194, '2026-12-26T11:31:53.502Z', '/scratch/home/demo', 'loop/R-0001', 'loop.pull_request', 'terminal', NULL, '{"run": "R-0001", "url": "https://github.invalid/acme/demo/pull/1"}');
INSERT INTO events VALUES (195, '2026-12-26T11:31:53.579Z', '/scratch/home/demo', 'loops', 'loop.started', 'terminal', NULL, '{"run": "R-0002", "loop": "lever", "name": "default", "settings": {"iterations": 2, "samples": 5, "min_delta": 0.001, "agent": "shell", "agent_command": "(cd \"$HOME/demo\" && test ! -e ../paused && touch ../paused && ratchet lever pause); echo 2 >> lever.txt", "model": null, "max_spend": null, "max_stale": 5, "agent_timeout": 600.0, "judge_timeout": 600.0, "root": "/scratch/home/demo", "lever": "lever.txt", "goal": "Climb", "lower_is_better": false, "first_number": 1, "process": "8381 668384 vm/pid:[4026531836]"}}');
INSERT INTO events VALUES (196, '2026-12-26T11:31:53.703Z', '', 'file/4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865', 'file.stored', 'ratchet', NULL, '{"bytes": "eJwz5AIAAG4APA=="}');
INSERT INTO events VALUES (197, '2026-12-26T11:31:53.713Z', '/scratch/home/demo', 'loop/R-0002', 'loop.baseline', 'terminal', NULL, '{"run": "R-0002", "after": 0, "standing": {"content": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865", "watermark": 1.0, "noisy": false, "scorer": "aa8adf184e39af3c33b14b0c0f24e51768222ad233b2fa1aac197804b3af97db", "project": "6a0334d222162ae313417dd9ac050a3c4ab44c52", "readings": 5}, "samples": [1.0, 1.0, 1.0, 1.0, 1.0], "why": "the original"}');
INSERT INTO events VALUES (198, '2026-12-26T11:31:54.073Z', '/scratch/home/demo', 'loop/R-0002', 'loop.pause', 'terminal', NULL, '{"run": "R-0002"}');
INSERT INTO events VALUES (199, '2026-12-26T11:31:54.182Z', '', 'file/a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1', 'file.stored', 'ratchet', NULL, '{"bytes": "eJwz5DLiAgABVAB4"}');
INSERT INTO events VALUES (200, '2026-12-26T11:31:54.207Z', '/scratch/home/demo', 'loop/R-0002', 'loop.attempt', 'terminal', NULL, '{"run": "R-0002", "number": 1, "candidate": 1, "agent": "shell", "model": null, "summary": "default will pause after the current iteration", "files": ["lever.txt"], "status": "kept", "judge": "scorer", "reason": null, "detail": "", "patch": "/scratch/home/.ratchet/patches/ccbac68a43601018/R-0002/1-1.patch", "score_before": 1.0, "score_after": 2.0, "samples": [2.0, 2.0], "seconds": 0.38, "commit": "e58f43f6de428ed6d6740669aabda7ab7296f829", "tokens": 0, "cost": null, "incumbent_samples": [], "watermark": 2.0, "noisy": false, "content": "a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1", "previous": "4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865"}');
INSERT INTO events VALUES (201, '2026-12-26T11:31:54.238Z', '/scratch/home/demo', 'loop/R-0002', 'loop.settled', 'terminal', NULL, '{"run": "R-0002", "after": 1, "is_written": true}');
INSERT INTO events VALUES (202, '2026-12-26T11:31:54.311Z', '/scratch/home/demo', 'loop/R-0002', 'loop.call', 'terminal', NULL, '{"run": "R-0002", "purpose": "learnings", "tokens": 0, "cost": null}');
INSERT INTO events VALUES (203, '2026-12-26T11:31:54.333Z', '/scratch/home/demo', 'loop/R-0002', 'loop.learnings', 'terminal', NULL, '{"run": "R-0002", "after": 1, "text": "## What Works\n- default will pause after the current iteration (iteration 1: kept, +1)\n\n## What Doesn''t\n\n## Tactics\n- Build on the largest gain so far (iteration 1).\n"}');
INSERT INTO events VALUES (204, '2026-12-26T11:31:54.347Z', '/scratch/home/demo', 'loops', 'loop.ended', 'terminal', NULL, '{"run": "R-0002", "stop_reason": "paused", "result": {"watermark": 2.0, "holdout": null}}');
INSERT INTO events VALUES (205, '2026-12-26T11:31:54.443Z', '/scratch/home/demo', 'loops', 'loop.resumed', 'terminal', NULL, '{"run": "R-0002", "process": "8381 668384 vm/pid:[4026531836]"}');
INSERT INTO events VALUES (206, '2026-12-26T11:31:54.463Z', '/scratch/home/demo', 'loop/R-0002', 'loop.resumed', 'terminal', NULL, '{"run": "R-0002"}');
INSERT INTO events VALUES (207, '2026-12-26T11:31:54.653Z', '', 'file/4a1ad737f99cef0b2fd9575aa63bc4c4664152f4c3ff5c1e2a4807cf6db61108', 'file.stored', 'ratchet', NULL, '{"bytes": "eJwz5DICQgACsgC0"}');
INSERT INTO events VALUES (208, '2026-12-26T11:31:54.672Z', '/scratch/home/demo', 'loop/R-0002', 'loop.attempt', 'terminal', NULL, '{"run": "R-0002", "number": 2, "candidate": 1, "agent": "shell", "model": null, "summary": "", "files": ["lever.txt"], "status": "kept", "judge": "scorer", "reason": null, "detail": "", "patch": "/scratch/home/.ratchet/patches/ccbac68a43601018/R-0002/2-1.patch", "score_before": 2.0, "score_after": 3.0, "samples": [3.0, 3.0], "seconds": 0.03, "commit": "3b33be3e0a91c13b37e1149c5c90a0edb30e7803", "tokens": 0, "cost": null, "incumbent_samples": [], "watermark": 3.0, "noisy": false, "content": "4a1ad737f99cef0b2fd9575aa63bc4c4664152f4c3ff5c1e2a4807cf6db61108", "previous": "a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1"}');
INSERT INTO events VALUES (209, '2026-12-26T11:31:54.684Z', '/scratch/home/demo', 'loop/R-0002', 'loop.settled', 'terminal', NULL, '{"run": "R-0002", "after": 2, "is_written": true}');
INSERT INTO events VALUES (210, '2026-12-26T11:31:54.719Z', '/scratch/home/demo', 'loop/R-0002', 'loop.call', 'terminal', NULL, '{"run": "R-0002", "purpose": "learnings", "tokens": 0, "cost": null}');
INSERT INTO events VALUES (211, '2026-12-26T11:31:54.734Z', '/scratch/home/demo', 'loop/R-0002', 'loop.learnings', 'terminal', NULL, '{"run": "R-0002", "after": 2, "text": "## What Works\n- default will pause after the current iteration (iteration 1: kept, +1)\n- No summary (iteration 2: kept, +1)\n\n## What Doesn''t\n\n## Tactics\n- Build on the largest gain so far (iteration 1).\n"}');
INSERT INTO events VALUES (212, '2026-12-26T11:31:54.740Z', '/scratch/home/demo', 'loops', 'loop.ended', 'terminal', NULL, '{"run": "R-0002", "stop_reason": "finished", "result": {"watermark": 3.0, "holdout": null}}');
INSERT INTO events VALUES (213, '2026-12-26T11:31:54.754Z', '/scratch/home/demo', 'loop/R-0002', 'loop.checkout', 'terminal', NULL, '{"run": "R-0002", "after": 2, "snapshot": 1, "standing": {"content": "a6e2b7a040683432de03a18fd8a1939a2fdf82585b364bfc874bdd4095c4cae1", "watermark": 2.0, "noisy": false, "scorer": "aa8adf184e39af3c33b14b0c0f24e51768222ad233b2fa1aac197804b3af97db", "project": "6a0334d222162ae313417dd9ac050a3c4ab44c52", "readings": 5}, "replaced": "4a1ad737f99cef0b2fd9575aa63bc4c4664152f4c3ff5c1e2a4807cf6db61108"}');
INSERT INTO events VALUES (214, '2026-12-26T11:31:54.808Z', '/scratch/home/demo', 'session/a', 'session.started', 'a', NULL, '{"source": "startup", "folder": "/scratch/home/demo", "host": "claude", "host_session": "a", "launcher": "user", "mode": "interactive", "process": "1 26 vm/pid:[4026531836]", "transcript": "/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b.jsonl", "repo": "/scratch/home/demo", "worktree": null, "branch": "main", "transcript_bytes": 0}');
INSERT INTO events VALUES (215, '2026-12-26T11:31:54.820Z', '/scratch/home/demo', 'T-0002', 'task.status', 'a', NULL, '{"from": "in_progress", "to": "ready", "why": "session herd-16b11d08-2 ended", "returned_from": "herd-16b11d08-2"}');
INSERT INTO events VALUES (216, '2026-12-26T11:31:54.834Z', '/scratch/home/demo', 'T-0009', 'task.created', 'terminal', NULL, '{"after": [], "body": "text", "checklist": [{"text": "one", "proof": null}, {"text": "two", "proof": null}], "parent": null, "priority": 3, "status": "backlog", "tags": ["x"], "title": "First"}');
INSERT INTO events VALUES (217, '2026-12-26T11:31:54.843Z', '/scratch/home/demo', 'T-0010', 'task.created', 'terminal', NULL, '{"after": ["T-0009"], "body": "", "checklist": [], "parent": "T-0009", "priority": 3, "status": "ready", "tags": [], "title": "Second"}');
INSERT INTO events VALUES (218, '2026-12-26T11:31:54.869Z', '/scratch/home/demo', 'T-0009', 'task.bound', 'a', NULL, '{"worktree": "/scratch/home/demo/.worktrees/work"}');
INSERT INTO events VALUES (219, '2026-12-26T11:31:54.869Z', '/scratch/home/demo', 'T-0009', 'task.status', 'a', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (220, '2026-12-26T11:31:54.870Z', '/scratch/home/demo', 'T-0009', 'task.claimed', 'a', NULL, '{"previous": null}');
INSERT INTO events VALUES (221, '2026-12-26T11:31:54.870Z', '/scratch/home/demo', 'T-0009', 'task.status', 'a', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (222, '2026-12-26T11:31:54.904Z', '/scratch/home/demo', 'session/a', 'session.prompt', 'a', NULL, '{"by_person": true}');
INSERT INTO events VALUES (223, '2026-12-26T11:31:54.951Z', '/scratch/home/demo', 'T-0009', 'subagent.started', 'a', 'a1afc5a32ee255b88', '{"task": "T-0009", "role": "ratchet:reader"}');
INSERT INTO events VALUES (224, '2026-12-26T11:31:54.989Z', '/scratch/home/demo', 'T-0009', 'subagent.stopped', 'a', 'a1afc5a32ee255b88', '{"task": "T-0009", "role": "ratchet:reader", "transcript": "/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b/subagents/agent-a1afc5a32ee255b88.jsonl"}');
INSERT INTO events VALUES (225, '2026-12-26T11:31:55.022Z', '/scratch/home/demo', 'session/a', 'session.signal', 'a', NULL, '{"cause": "compact", "transcript": "/home/dev/.claude/projects/-home-dev-demo/a7e11157-59b1-4d3f-a6c6-c34f2d017aea.jsonl"}');
INSERT INTO events VALUES (226, '2026-12-26T11:31:55.057Z', '/scratch/home/demo', 'session/a', 'session.signal', 'a', NULL, '{"cause": "stop", "transcript": "/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b.jsonl"}');
INSERT INTO events VALUES (227, '2026-12-26T11:31:55.063Z', '/scratch/home/demo', 'session/a', 'session.stop_refused', 'a', NULL, '{"tasks": ["T-0009"]}');
INSERT INTO events VALUES (228, '2026-12-26T11:31:55.084Z', '/scratch/home/demo', 'T-0009', 'checklist.done', 'a', NULL, '{"n": 1, "text": "one"}');
INSERT INTO events VALUES (229, '2026-12-26T11:31:55.085Z', '/scratch/home/demo', 'T-0009', 'checklist.done', 'a', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (230, '2026-12-26T11:31:55.092Z', '/scratch/home/demo', 'T-0009', 'checklist.undone', 'terminal', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (231, '2026-12-26T11:31:55.116Z', '/scratch/home/demo', 'T-0009', 'note', 'terminal', NULL, '{"text": "a note", "by_owner": true}');
INSERT INTO events VALUES (232, '2026-12-26T11:31:55.145Z', '/scratch/home/demo', 'T-0009', 'task.planned', 'a', NULL, '{"text": "a plan"}');
INSERT INTO events VALUES (233, '2026-12-26T11:31:55.156Z', '/scratch/home/demo', 'T-0010', 'task.edited', 'terminal', NULL, '{"text": "title \"Second\" \u2192 \"Renamed\"; tags +y; added item 1 \"added\"", "title": "Renamed", "tags": ["y"], "checklist": [{"text": "added", "proof": null, "done": false}]}');
INSERT INTO events VALUES (234, '2026-12-26T11:31:55.183Z', '/scratch/home/demo', 'T-0009', 'handoff', 'a', NULL, '{"text": "a handoff"}');
INSERT INTO events VALUES (235, '2026-12-26T11:31:55.222Z', '/scratch/home/demo', 'T-0009', 'task.status', 'a', NULL, '{"from": "in_progress", "to": "ready", "why": "session a ended", "returned_from": "a"}');
INSERT INTO events VALUES (236, '2026-12-26T11:31:55.222Z', '/scratch/home/demo', 'session/a', 'session.ended', 'a', NULL, '{"reason": "clear"}');
INSERT INTO events VALUES (237, '2026-12-26T11:31:55.262Z', '/scratch/home/demo', 'session/b', 'session.started', 'b', NULL, '{"source": "clear", "folder": "/scratch/home/demo", "host": "claude", "host_session": "b", "launcher": "user", "mode": "interactive", "process": "1 26 vm/pid:[4026531836]", "transcript": "/home/dev/.claude/projects/-home-dev-demo/05ddd329-fa96-4b3f-be5e-3ec2ba9093a6.jsonl", "repo": "/scratch/home/demo", "worktree": null, "branch": "main", "transcript_bytes": 0}');
INSERT INTO events VALUES (238, '2026-12-26T11:31:55.262Z', '/scratch/home/demo', 'T-0009', 'task.claimed', 'b', NULL, '{"previous": null}');
INSERT INTO events VALUES (239, '2026-12-26T11:31:55.263Z', '/scratch/home/demo', 'T-0009', 'task.status', 'b', NULL, '{"from": "ready", "to": "in_progress", "why": "taken back from session a", "taken_back_from": "a"}');
INSERT INTO events VALUES (240, '2026-12-26T11:31:55.284Z', '/scratch/home/demo', 'T-0009', 'checklist.done', 'terminal', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (241, '2026-12-26T11:31:55.296Z', '/scratch/home/demo', 'T-0009', 'task.edited', 'terminal', NULL, '{"text": "proof of item 2 none \u2192 \"true\"; unchecked item 2. Why: a reason", "why": "a reason", "checklist": [{"text": "one", "proof": null, "done": true}, {"text": "two", "proof": "true", "done": false}]}');
INSERT INTO events VALUES (242, '2026-12-26T11:31:55.362Z', '/scratch/home/demo', 'T-0009', 'proof.run', 'terminal', NULL, '{"n": 2, "command": "true", "exit_code": 0, "timed_out": false, "tail": "", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "seconds": 0.02}');
INSERT INTO events VALUES (243, '2026-12-26T11:31:55.408Z', '/scratch/home/demo', 'T-0009', 'checklist.done', 'terminal', NULL, '{"n": 2, "text": "two"}');
INSERT INTO events VALUES (244, '2026-12-26T11:31:55.488Z', '/scratch/home/demo', 'T-0009', 'task.review', 'terminal', NULL, '{"verdict": "approve", "text": "fine", "by": "owner", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "base": "5e440062ac8a93f22b3a72ae35cd707e868abdd4", "branch": "work", "head": "5e440062ac8a93f22b3a72ae35cd707e868abdd4", "checklist": [["one", null], ["two", "true"]]}');
INSERT INTO events VALUES (245, '2026-12-26T11:31:55.558Z', '/scratch/home/demo', 'T-0009', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "done", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "unmerged": {"base": "main", "branch": "work", "head": "5e440062ac8a93f22b3a72ae35cd707e868abdd4", "has_commits": false, "files": {".ratchet/herd.json": null}}}');
INSERT INTO events VALUES (246, '2026-12-26T11:31:55.632Z', '/scratch/home/demo', 'T-0009', 'task.archived', 'terminal', NULL, '{}');
INSERT INTO events VALUES (247, '2026-12-26T11:31:55.654Z', '/scratch/home/demo', 'T-0009', 'task.restored', 'terminal', NULL, '{}');
INSERT INTO events VALUES (248, '2026-12-26T11:31:55.707Z', '/scratch/home/demo', 'T-0010', 'task.claimed', 'unregistered', NULL, '{"previous": null, "content": "c40de29ac32d83b5b52f8f30d61d843f3135d963", "head": "5e440062ac8a93f22b3a72ae35cd707e868abdd4"}');
INSERT INTO events VALUES (249, '2026-12-26T11:31:55.711Z', '/scratch/home/demo', 'T-0010', 'task.status', 'unregistered', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (250, '2026-12-26T11:31:55.737Z', '/scratch/home/demo', 'T-0010', 'budget.set', 'terminal', NULL, '{"usd": 5.0, "text": "budget none \u2192 $5.00"}');
INSERT INTO events VALUES (251, '2026-12-26T11:31:55.759Z', '/scratch/home/demo', 'T-0010', 'budget.spent', 'unregistered', NULL, '{"usd": 5.0, "spent": 4.25, "has_unpriced": false, "text": "spent $4.25 of its $5.00 budget"}');
INSERT INTO events VALUES (252, '2026-12-26T11:31:55.780Z', '/scratch/home/demo', 'T-0011', 'task.created', 'terminal', NULL, '{"after": [], "body": "", "checklist": [], "parent": null, "priority": 3, "status": "backlog", "tags": [], "title": "Closed with a reason"}');
INSERT INTO events VALUES (253, '2026-12-26T11:31:55.788Z', '/scratch/home/demo', 'T-0011', 'task.bound', 'terminal', NULL, '{"worktree": "/scratch/home/demo/.worktrees/closing"}');
INSERT INTO events VALUES (254, '2026-12-26T11:31:55.789Z', '/scratch/home/demo', 'T-0011', 'task.status', 'terminal', NULL, '{"from": "backlog", "to": "ready"}');
INSERT INTO events VALUES (255, '2026-12-26T11:31:55.789Z', '/scratch/home/demo', 'T-0011', 'task.claimed', 'terminal', NULL, '{"previous": null}');
INSERT INTO events VALUES (256, '2026-12-26T11:31:55.789Z', '/scratch/home/demo', 'T-0011', 'task.status', 'terminal', NULL, '{"from": "ready", "to": "in_progress"}');
INSERT INTO events VALUES (257, '2026-12-26T11:31:55.812Z', '/scratch/home/demo', 'T-0011', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "blocked", "why": "it waits for an answer"}');
INSERT INTO events VALUES (258, '2026-12-26T11:31:55.813Z', '/scratch/home/demo', 'T-0011', 'task.asked', 'terminal', NULL, '{"text": "Is there anything to do?"}');
INSERT INTO events VALUES (259, '2026-12-26T11:31:55.822Z', '/scratch/home/demo', 'T-0011', 'task.status', 'terminal', NULL, '{"from": "blocked", "to": "in_progress", "why": "its question was answered"}');
INSERT INTO events VALUES (260, '2026-12-26T11:31:55.822Z', '/scratch/home/demo', 'T-0011', 'task.answered', 'terminal', NULL, '{"text": "No.", "question": "Is there anything to do?"}');
INSERT INTO events VALUES (261, '2026-12-26T11:31:55.868Z', '/scratch/home/demo', 'T-0011', 'task.content', 'terminal', NULL, '{"content": "acd096334284d2acd318c5c7490d78d0e5bed3c9"}');
INSERT INTO events VALUES (262, '2026-12-26T11:31:55.889Z', '/scratch/home/demo', 'T-0011', 'note', 'terminal', NULL, '{"text": "Closed unreviewed by the owner.", "automatic": true}');
INSERT INTO events VALUES (263, '2026-12-26T11:31:55.890Z', '/scratch/home/demo', 'T-0011', 'task.status', 'terminal', NULL, '{"from": "in_progress", "to": "done", "why": "Nothing to do", "content": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "unmerged": {"base": "main", "branch": "closing", "head": "5e440062ac8a93f22b3a72ae35cd707e868abdd4", "has_commits": false, "files": {".ratchet/herd.json": null}}}');
INSERT INTO events VALUES (264, '2026-12-26T11:31:55.980Z', '/scratch/home/demo', 'session/b', 'session.ended', 'b', NULL, '{"reason": "clear"}');
INSERT INTO events VALUES (265, '2026-12-26T11:31:55.983Z', '/scratch/home/demo', 'session/b', 'session.deferred', 'b', NULL, '{"step": "end", "token": "1"}');
INSERT INTO events VALUES (266, '2026-12-26T11:31:56.005Z', '/scratch/home/demo', 'session/a', 'session.signal', 'a', NULL, '{"cause": "stop", "transcript": "/scratch/home/.claude/projects/-scratch-home-demo/a.jsonl", "transcript_bytes": 378}');
INSERT INTO events VALUES (267, '2026-12-26T11:31:56.071Z', '', 'usage/claude/-scratch-home-demo/a.jsonl', 'usage.rolled_up', 'ratchet', NULL, '{"packed": "eJybMXHSjIWJCxZs0i9OLkosSc7Qz8jPTdVPSc3NP+14K77QmIGBAcg4/TLrv+jDQ4cmzljh6RJYbB6kX3lOOjdwE1zN6uScxNKUVN38gtLiqUA+F8OEQ4cYGJYb6RnqGRtZHD7LWAU3Zi6Qc66wxVIRIY9sF4RxqGF5aV52Xn553oIDhwAq0US/"}');
INSERT INTO events VALUES (268, '2026-12-26T11:31:56.124Z', '/scratch/home/demo', 'repo', 'repo.moved', 'terminal', NULL, '{"to": "/scratch/home/moved", "folders": {"/scratch/home/demo": "/scratch/home/moved"}}');
INSERT INTO events VALUES (269, '2026-12-26T11:31:56.252Z', '/scratch/home/moved', 'repo', 'repo.moved', 'terminal', NULL, '{"to": "/scratch/home/demo", "folders": {"/scratch/home/moved": "/scratch/home/demo"}}');
INSERT INTO tasks VALUES (1, '/scratch/home/demo', 'done', 2, 0, NULL, 'terminal', 80, '2026-12-26T11:31:47.078Z', NULL, '/scratch/home/demo/.worktrees/issue-1', 'Build a', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-a -->');
INSERT INTO tasks VALUES (2, '/scratch/home/demo', 'ready', 2, 0, NULL, NULL, NULL, NULL, 'herd-16b11d08-2', '/scratch/home/demo/.worktrees/issue-2', 'Build b', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-b -->');
INSERT INTO tasks VALUES (3, '/scratch/home/demo', 'ready', 2, 0, NULL, NULL, NULL, NULL, NULL, '/scratch/home/demo/.worktrees/issue-3', 'Build c', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-c -->');
INSERT INTO tasks VALUES (4, '/scratch/home/demo', 'ready', 2, 0, NULL, NULL, NULL, NULL, NULL, NULL, 'No plan made this', NULL, NULL, '## Acceptance criteria

- [ ] it works');
INSERT INTO tasks VALUES (5, '/scratch/home/demo', 'done', 2, 0, NULL, 'herd-0bdf37b0-5', 102, '2026-12-26T11:31:48.194Z', NULL, '/scratch/home/demo/.worktrees/issue-5', 'Build plain', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-plain -->');
INSERT INTO tasks VALUES (6, '/scratch/home/demo', 'review', 2, 0, NULL, 'herd-4accfe24-6', 125, '2026-12-26T11:31:49.847Z', NULL, '/scratch/home/demo/.worktrees/issue-6', 'Build risky', NULL, NULL, 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-risky -->');
INSERT INTO tasks VALUES (7, '/scratch/home/demo', 'done', 3, 0, NULL, 'worker', 144, '2026-12-26T11:31:50.580Z', NULL, '/scratch/home/demo/.worktrees/T-0007', 'Work', NULL, NULL, '');
INSERT INTO tasks VALUES (8, '/scratch/home/demo', 'in_progress', 3, 0, NULL, 'worker', 153, '2026-12-26T11:31:51.029Z', NULL, '/scratch/home/demo/.worktrees/T-0008', 'Work', NULL, NULL, '');
INSERT INTO tasks VALUES (9, '/scratch/home/demo', 'done', 3, 0, NULL, 'b', 238, '2026-12-26T11:31:55.263Z', NULL, '/scratch/home/demo/.worktrees/work', 'First', '2026-12-26T11:31:55.183Z', 'a handoff', 'text');
INSERT INTO tasks VALUES (10, '/scratch/home/demo', 'in_progress', 3, 0, 9, 'unregistered', 248, '2026-12-26T11:31:55.711Z', NULL, NULL, 'Renamed', NULL, NULL, '');
INSERT INTO tasks VALUES (11, '/scratch/home/demo', 'done', 3, 0, NULL, 'terminal', 255, '2026-12-26T11:31:55.890Z', NULL, '/scratch/home/demo/.worktrees/closing', 'Closed with a reason', NULL, NULL, '');
INSERT INTO checklist VALUES (1, 1, 1, 'it works', NULL);
INSERT INTO checklist VALUES (2, 1, 0, 'it works', NULL);
INSERT INTO checklist VALUES (3, 1, 0, 'it works', NULL);
INSERT INTO checklist VALUES (4, 1, 0, 'it works', NULL);
INSERT INTO checklist VALUES (5, 1, 1, 'it works', NULL);
INSERT INTO checklist VALUES (6, 1, 1, 'it works', NULL);
INSERT INTO checklist VALUES (7, 1, 1, 'it works', 'test -d .');
INSERT INTO checklist VALUES (8, 1, 1, 'it works', 'test -d .');
INSERT INTO checklist VALUES (9, 1, 1, 'one', NULL);
INSERT INTO checklist VALUES (9, 2, 1, 'two', 'true');
INSERT INTO checklist VALUES (10, 1, 0, 'added', NULL);
INSERT INTO task_tags VALUES (6, 'risk:high');
INSERT INTO task_tags VALUES (9, 'x');
INSERT INTO task_tags VALUES (10, 'y');
INSERT INTO task_order VALUES (10, 9);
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
INSERT INTO passages VALUES (21474836480, 'title', 'Build plain');
INSERT INTO passages VALUES (21474836481, 'body', 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-plain -->');
INSERT INTO passages VALUES (25769803776, 'title', 'Build risky');
INSERT INTO passages VALUES (25769803777, 'body', 'Why it matters.

## Acceptance criteria

- [ ] it works

<!-- plan-id: 0001-risky -->');
INSERT INTO passages VALUES (30064771072, 'title', 'Work');
INSERT INTO passages VALUES (34359738368, 'title', 'Work');
INSERT INTO passages VALUES (38654705664, 'title', 'First');
INSERT INTO passages VALUES (38654705665, 'body', 'text');
INSERT INTO passages VALUES (38654705666, 'note', 'a note');
INSERT INTO passages VALUES (38654705667, 'handoff', 'a handoff');
INSERT INTO passages VALUES (42949672960, 'title', 'Renamed');
INSERT INTO passages VALUES (47244640256, 'title', 'Closed with a reason');
INSERT INTO passages VALUES (47244640258, 'note', 'Closed unreviewed by the owner.');
INSERT INTO sessions VALUES ('a', '/scratch/home/demo', '/scratch/home/demo', NULL, 'main', '/scratch/home/.claude/projects/-scratch-home-demo/a.jsonl', 378, 'claude', 'a', '1 26 vm/pid:[4026531836]', 'interactive', 'user', '2026-12-26T11:31:54.808Z', '2026-12-26T11:31:56.005Z', '2026-12-26T11:31:55.222Z', 214, 222, 227);
INSERT INTO sessions VALUES ('b', '/scratch/home/demo', '/scratch/home/demo', NULL, 'main', '/home/dev/.claude/projects/-home-dev-demo/05ddd329-fa96-4b3f-be5e-3ec2ba9093a6.jsonl', 0, 'claude', 'b', '1 26 vm/pid:[4026531836]', 'interactive', 'user', '2026-12-26T11:31:55.262Z', '2026-12-26T11:31:55.980Z', '2026-12-26T11:31:55.980Z', 237, 0, 0);
INSERT INTO sessions VALUES ('reviewer-6941348b-5', '/scratch/home/demo', '/scratch/home/demo', NULL, 'main', NULL, 0, 'herd', 'reviewer-6941348b-5', NULL, 'headless', 'platform', '2026-12-26T11:31:48.503Z', '2026-12-26T11:31:48.582Z', '2026-12-26T11:31:48.582Z', 114, 0, 0);
INSERT INTO subagents VALUES ('a', 'a1afc5a32ee255b88', 'ratchet:reader', 9, '/home/dev/.claude/projects/-home-dev-demo/54c11d9e-4099-4c4a-9c41-2a47f6054c6b/subagents/agent-a1afc5a32ee255b88.jsonl', '2026-12-26T11:31:54.951Z', '2026-12-26T11:31:54.989Z');
INSERT INTO ledgers VALUES ('/scratch/home/demo', 2, 28, 3);
INSERT INTO records VALUES (1, 1, '/scratch/home/demo', 1, 'operations', 'created', NULL, '{"id": "created", "at": "2026-12-26T11:31:31.522Z", "session": "terminal", "agent": null, "task": null, "updatedAt": "2026-12-26T11:31:31.522Z"}');
INSERT INTO records VALUES (39, 39, '/scratch/home/demo', 1, 'runs', 'run-1', 'pass', '{"id": "run-1", "at": "2026-12-26T11:31:33.769Z", "session": "herd-cef20f08-1", "agent": null, "task": "T-0001", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.01, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "61702e9dd36c0cf0491e41223282d7bb3618e06a", "status": "pass", "updatedAt": "2026-12-26T11:31:33.769Z"}');
INSERT INTO records VALUES (66, 66, '/scratch/home/demo', 1, 'runs', 'run-2', 'pass', '{"id": "run-2", "at": "2026-12-26T11:31:45.575Z", "session": "herd-cef20f08-1", "agent": null, "task": "T-0001", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "b0a821fade7fcb7b5ddee1d536f31621dc240efb", "status": "pass", "updatedAt": "2026-12-26T11:31:45.575Z"}');
INSERT INTO records VALUES (82, 82, '/scratch/home/demo', 1, 'runs', 'run-3', 'pass', '{"id": "run-3", "at": "2026-12-26T11:31:46.666Z", "session": "terminal", "agent": null, "task": "T-0001", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-1", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "f5a257a02be5e94e9d32417c226007ca75c11dac", "status": "pass", "updatedAt": "2026-12-26T11:31:46.666Z"}');
INSERT INTO records VALUES (107, 107, '/scratch/home/demo', 1, 'runs', 'run-4', 'pass', '{"id": "run-4", "at": "2026-12-26T11:31:47.962Z", "session": "herd-0bdf37b0-5", "agent": null, "task": "T-0005", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo/.worktrees/issue-5", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "7c3512715e2a0aca5e7b28c6d4e6474a58f260a5", "status": "pass", "updatedAt": "2026-12-26T11:31:47.962Z"}');
INSERT INTO records VALUES (130, 130, '/scratch/home/demo', 1, 'runs', 'run-5', 'pass', '{"id": "run-5", "at": "2026-12-26T11:31:49.630Z", "session": "herd-4accfe24-6", "agent": null, "task": "T-0006", "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.01, "checkout": "/scratch/home/demo/.worktrees/issue-6", "target": "", "artifactId": null, "rev": null, "gate": "unbroken", "hash": "b3572d9a224f79b6d72eb125325f5006ef6435c8", "status": "pass", "updatedAt": "2026-12-26T11:31:49.630Z"}');
INSERT INTO records VALUES (160, 160, '/scratch/home/demo', 1, 'runs', 'run-6', 'pass', '{"id": "run-6", "at": "2026-12-26T11:31:51.293Z", "session": "terminal", "agent": null, "task": null, "command": "test ! -e broken", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/.cache/ratchet/checkouts/ccbac68a43601018-0/tree", "target": "", "artifactId": null, "rev": null, "gate": "the check unbroken", "hash": "acd096334284d2acd318c5c7490d78d0e5bed3c9", "status": "pass", "updatedAt": "2026-12-26T11:31:51.293Z"}');
INSERT INTO records VALUES (165, 165, '/scratch/home/demo', 1, 'state', 'state', NULL, '{"id": "state", "at": "2026-12-26T11:31:51.466Z", "session": "terminal", "agent": null, "task": null, "objective": "An earlier one", "updatedAt": "2026-12-26T11:31:51.466Z"}');
INSERT INTO records VALUES (166, 188, '/scratch/home/demo', 2, 'state', 'state', NULL, '{"id": "state", "at": "2026-12-26T11:31:51.472Z", "session": "terminal", "agent": null, "task": null, "reset": {"owner": "me", "reason": "A new start"}, "cleanRev": 28, "updatedAt": "2026-12-26T11:31:52.639Z", "objective": "Parse fast", "title": "By a client", "lastCompileAt": "2026-12-26T11:31:52.639Z", "checkpoint": "acd096334284d2acd318c5c7490d78d0e5bed3c9"}');
INSERT INTO records VALUES (168, 168, '/scratch/home/demo', 2, 'features', 'feat-1', 'discovered', '{"id": "feat-1", "at": "2026-12-26T11:31:51.487Z", "session": "terminal", "agent": null, "task": null, "area": "", "workflow": "", "routes": [], "status": "discovered", "name": "Parsing", "updatedAt": "2026-12-26T11:31:51.487Z"}');
INSERT INTO records VALUES (169, 170, '/scratch/home/demo', 2, 'assumptions', 'asm-1', 'killed', '{"id": "asm-1", "at": "2026-12-26T11:31:51.492Z", "session": "terminal", "agent": null, "task": null, "text": "It is UTF-8", "killTest": "Try UTF-16", "status": "killed", "evidence": "It is not", "updatedAt": "2026-12-26T11:31:51.496Z"}');
INSERT INTO records VALUES (171, 173, '/scratch/home/demo', 2, 'openLoops', 'loop-1', 'closed', '{"id": "loop-1", "at": "2026-12-26T11:31:51.500Z", "session": "terminal", "agent": null, "task": null, "text": "Who reads it?", "status": "closed", "evidence": "Asked", "updatedAt": "2026-12-26T11:31:51.507Z"}');
INSERT INTO records VALUES (172, 174, '/scratch/home/demo', 2, 'openLoops', 'loop-2', 'parked', '{"id": "loop-2", "at": "2026-12-26T11:31:51.504Z", "session": "terminal", "agent": null, "task": null, "text": "How large?", "status": "parked", "evidence": "", "updatedAt": "2026-12-26T11:31:51.511Z", "owner": "me", "revisitTrigger": "v2"}');
INSERT INTO records VALUES (175, 183, '/scratch/home/demo', 2, 'artifacts', 'art-1', 'closed', '{"id": "art-1", "at": "2026-12-26T11:31:51.518Z", "session": "terminal", "agent": null, "task": null, "kind": "artifact", "path": "src/app.py", "status": "closed", "holes": [], "revises": null, "title": "The app", "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "rev": 2, "updatedAt": "2026-12-26T11:31:51.647Z", "closedHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "closedIn": "/scratch/home/demo", "mainHash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "waivedHoles": [], "owner": "", "reason": ""}');
INSERT INTO records VALUES (177, 179, '/scratch/home/demo', 2, 'defects', 'def-1', 'resolved', '{"id": "def-1", "at": "2026-12-26T11:31:51.535Z", "session": "terminal", "agent": null, "task": null, "severity": "medium", "status": "resolved", "summary": "It breaks", "artifact": "art-1", "feature": null, "repro": "true", "log": [{"at": "2026-12-26T11:31:51.535Z", "status": "open", "note": "filed"}, {"at": "2026-12-26T11:31:51.557Z", "status": "resolved", "note": "Mended"}], "updatedAt": "2026-12-26T11:31:51.557Z", "evidence": "Mended", "proof": "executed", "run": "run-1", "ran": "true"}');
INSERT INTO records VALUES (178, 178, '/scratch/home/demo', 2, 'runs', 'run-1', 'pass', '{"id": "run-1", "at": "2026-12-26T11:31:51.554Z", "session": "terminal", "agent": null, "task": null, "command": "true", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.0, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "updatedAt": "2026-12-26T11:31:51.554Z"}');
INSERT INTO records VALUES (180, 181, '/scratch/home/demo', 2, 'runs', 'run-2', 'pass', '{"id": "run-2", "at": "2026-12-26T11:31:51.578Z", "session": "terminal", "agent": null, "task": null, "command": "git grep -q --untracked -e = -e def -- ''*app.py''", "exitCode": 0, "timedOut": false, "tail": "", "seconds": 0.01, "checkout": "/scratch/home/demo", "target": "src/app.py", "status": "pass", "artifactId": "art-1", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "updatedAt": "2026-12-26T11:31:51.637Z", "dependsOnTarget": true, "doubt": null}');
INSERT INTO records VALUES (182, 182, '/scratch/home/demo', 2, 'verdicts', 'verdict-1', 'KEEP', '{"id": "verdict-1", "at": "2026-12-26T11:31:51.642Z", "session": "terminal", "agent": null, "task": null, "status": "KEEP", "target": "src/app.py", "verdict": "KEEP", "goal": "", "iteration": null, "mode": "code", "pressure": null, "chosenMutation": "", "filesTouched": [], "verification": {"runs": ["run-2"], "manualChecks": [], "result": ""}, "seam": {"testedSeam": "cli", "shipSeam": "cli", "seamMatch": "exact", "evidenceType": null, "method": "", "independentFromBuilderMethod": true, "proxyWarning": null, "waiver": null}, "artifactId": "art-1", "remainingRisks": [], "nextEdge": "", "rev": 2, "hash": "357456db6c79ab384514382893db5e0e5b8364c3ec6a924f19bd9656e1ef42d8", "runs": ["run-2"], "proof": "executed", "dependsOnTarget": true, "updatedAt": "2026-12-26T11:31:51.642Z"}');
INSERT INTO records VALUES (184, 185, '/scratch/home/demo', 2, 'artifacts', 'art-2', 'retracted', '{"id": "art-2", "at": "2026-12-26T11:31:51.651Z", "session": "terminal", "agent": null, "task": null, "kind": "artifact", "path": "README.md", "status": "retracted", "holes": [], "revises": null, "title": "README.md", "hash": "bc70e26f40b8816eb177813dda1f5f529a27a4641d45aa19cae2348a8c6a5fe9", "rev": 1, "updatedAt": "2026-12-26T11:31:51.655Z", "reason": "Not needed", "supersededBy": null}');
INSERT INTO records VALUES (187, 187, '/scratch/home/demo', 2, 'operations', '9f310b7e3f0048058fc7fbf09c593ae7', NULL, '{"id": "9f310b7e3f0048058fc7fbf09c593ae7", "at": "2026-12-26T11:31:52.597Z", "session": "mcp-bbb0bdd28020", "agent": null, "task": null, "tool": "state.set", "argumentHash": "41a1fa223d210af0f0991d123a576f48e42777a3688521d6c7f6ba952fdc3427", "result": {"state": {"title": "By a client", "objective": "Parse fast", "bottleneck": "", "phase": "idle", "nextAction": "", "nextCommand": "", "tags": [], "lastCompileAt": null, "checkpoint": null, "dirty": true, "rev": 27, "gen": 2}, "stateRev": 27, "stateGen": 2, "ledgerRev": 3, "ledgerGen": 2}, "updatedAt": "2026-12-26T11:31:52.597Z"}');
INSERT INTO former_paths VALUES ('/scratch/home/demo', 268, 0, '/scratch/home/demo', '/scratch/home/demo');
INSERT INTO former_paths VALUES ('/scratch/home/moved', 269, 0, '/scratch/home/demo', '/scratch/home/demo');
INSERT INTO task_plans VALUES (1, '0001-a');
INSERT INTO task_plans VALUES (2, '0001-b');
INSERT INTO task_plans VALUES (3, '0001-c');
INSERT INTO task_plans VALUES (5, '0001-plain');
INSERT INTO task_plans VALUES (6, '0001-risky');
INSERT INTO submitted_tasks VALUES (1, 40);
INSERT INTO submitted_tasks VALUES (5, 108);
INSERT INTO submitted_tasks VALUES (6, 131);
INSERT INTO herd_events VALUES (0, 8);
INSERT INTO herd_events VALUES (0, 9);
INSERT INTO herd_events VALUES (0, 46);
INSERT INTO herd_events VALUES (0, 74);
INSERT INTO herd_events VALUES (0, 91);
INSERT INTO herd_events VALUES (0, 92);
INSERT INTO herd_events VALUES (0, 94);
INSERT INTO herd_events VALUES (0, 99);
INSERT INTO herd_events VALUES (0, 121);
INSERT INTO herd_events VALUES (0, 122);
INSERT INTO herd_events VALUES (0, 138);
INSERT INTO herd_events VALUES (1, 10);
INSERT INTO herd_events VALUES (1, 22);
INSERT INTO herd_events VALUES (1, 28);
INSERT INTO herd_events VALUES (1, 30);
INSERT INTO herd_events VALUES (1, 38);
INSERT INTO herd_events VALUES (1, 42);
INSERT INTO herd_events VALUES (1, 43);
INSERT INTO herd_events VALUES (1, 62);
INSERT INTO herd_events VALUES (1, 65);
INSERT INTO herd_events VALUES (1, 70);
INSERT INTO herd_events VALUES (1, 71);
INSERT INTO herd_events VALUES (2, 11);
INSERT INTO herd_events VALUES (2, 26);
INSERT INTO herd_events VALUES (2, 72);
INSERT INTO herd_events VALUES (2, 73);
INSERT INTO herd_events VALUES (3, 12);
INSERT INTO herd_events VALUES (3, 27);
INSERT INTO herd_events VALUES (3, 31);
INSERT INTO herd_events VALUES (3, 36);
INSERT INTO herd_events VALUES (3, 44);
INSERT INTO herd_events VALUES (3, 45);
INSERT INTO herd_events VALUES (3, 47);
INSERT INTO herd_events VALUES (3, 48);
INSERT INTO herd_events VALUES (3, 52);
INSERT INTO herd_events VALUES (3, 53);
INSERT INTO herd_events VALUES (3, 56);
INSERT INTO herd_events VALUES (5, 100);
INSERT INTO herd_events VALUES (5, 105);
INSERT INTO herd_events VALUES (5, 110);
INSERT INTO herd_events VALUES (5, 111);
INSERT INTO herd_events VALUES (5, 112);
INSERT INTO herd_events VALUES (5, 113);
INSERT INTO herd_events VALUES (5, 120);
INSERT INTO herd_events VALUES (6, 123);
INSERT INTO herd_events VALUES (6, 128);
INSERT INTO herd_events VALUES (6, 133);
INSERT INTO herd_events VALUES (6, 134);
INSERT INTO herd_events VALUES (6, 135);
INSERT INTO herd_events VALUES (6, 136);
INSERT INTO herd_turns VALUES ('/scratch/home/demo', 'script', 6);
INSERT INTO budgets VALUES ('T-0010', 5.0, 4.25, 0, '2026-12-26T11:31:55.759Z');
PRAGMA application_id = 1381253960;
PRAGMA user_version = 0;
