// Written by `ratchet install opencode`, which replaces this whole file.
// It starts ratchet's hooks and applies their answers. All that they decide is decided in Python.
import { spawn } from "node:child_process";

const COMMANDS = {};
const SHELL =
  process.platform === "win32" ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
const TIMEOUT_MS = 60_000;

// Resolves to the hook's answer. A hook that fails has no opinion.
function runHook(event, payload) {
  const env = { ...process.env, OPENCODE_PID: String(process.pid) };
  if (process.argv.includes("run")) env.RATCHET_SESSION_MODE ??= "headless";
  return new Promise((resolve, reject) => {
    const [shell, ...flags] = SHELL;
    const options = { cwd: payload.cwd, env, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS };
    const child = spawn(shell, [...flags, COMMANDS[event]], options);
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("error", reject);
    child.on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdin.on("error", () => {}); // The hook may leave without reading.
    child.stdin.end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));
}

export const Ratchet = async ({ client, directory }) => {
  // OpenCode's sessions, by id. A subagent's has a parent, and belongs to its root on the board.
  const sessions = new Map();
  const created = new Set();
  // OpenCode does not wait for an event's handler, so they are kept in order here.
  let handledEvents = Promise.resolve();

  function find(id) {
    if (!sessions.has(id)) sessions.set(id, begin(id));
    return sessions.get(id);
  }

  async function begin(id) {
    const info = (await client.session.get({ path: { id } }).catch(() => ({}))).data ?? {};
    const session = { id, agent: info.agent, calls: [] };
    session.root = info.parentID ? (await find(info.parentID)).root : session;
    if (!isSubagent(session)) await brief(session, created.has(id) ? "startup" : "resume");
    return session;
  }

  async function brief(session, source) {
    const answer = await send("SessionStart", session, { source });
    session.briefing = answer.context;
    session.boardId = answer.session;
  }

  function isSubagent(session) {
    return session.root !== session;
  }

  async function send(event, session, fields) {
    const agent = isSubagent(session) && { agent_id: session.id, agent_type: session.agent };
    const payload = { cwd: directory, session_id: session.root.id, ...agent, ...fields };
    const answer = await runHook(event, payload);
    if (answer.systemMessage) {
      const body = { message: answer.systemMessage, variant: "warning" };
      client.tui.showToast({ body }).catch(() => {});
    }
    return answer;
  }

  async function stop(session) {
    if (!session.isWorking) return; // An interrupted turn goes idle twice.
    session.isWorking = false;
    if (isSubagent(session)) return send("SubagentStop", session);
    const fields = { calls: session.calls, stop_hook_active: session.wasInterrupted };
    const { keepWorking } = await send("Stop", session, fields);
    if (!keepWorking) return;
    const parts = [{ type: "text", text: keepWorking }];
    const body = { agent: session.agent, model: session.model, parts };
    await client.session.promptAsync({ path: { id: session.id }, body });
  }

  async function end(session, reason) {
    sessions.delete(session.id);
    if (!isSubagent(session)) await send("SessionEnd", session, { reason });
  }

  async function handle({ type, properties }) {
    const session = await sessions.get(properties?.sessionID ?? properties?.info?.id);
    if (!session) return;
    if (type === "session.error") session.wasInterrupted = true;
    if (type === "session.idle") await stop(session);
    if (type === "session.deleted") await end(session, "clear");
    if (type === "session.compacted" && !isSubagent(session)) {
      await send("PreCompact", session);
      await brief(session, "compact");
    }
    if (type === "permission.asked") {
      await send("Notification", session, { notification_type: "permission_prompt" });
    }
  }

  return {
    async event({ event }) {
      if (event.type === "session.created") created.add(event.properties.info.id);
      handledEvents = handledEvents.then(() => handle(event)).catch(() => {});
    },

    async dispose() {
      await handledEvents;
      for (const session of [...sessions.values()]) await end(await session, "other");
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const session = await find(sessionID);
      const { agent, model } = message;
      Object.assign(session, { agent, model, calls: [], isWorking: true, wasInterrupted: false });
      if (isSubagent(session)) {
        session.briefing = (await send("SubagentStart", session)).context;
        return;
      }
      const prompt = parts.find((part) => part.type === "text")?.text ?? "";
      const { context } = await send("UserPromptSubmit", session, { prompt });
      if (!context) return;
      // Parts are ordered by id. A synthetic one goes to the model, and is not shown.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}r`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const session = await sessions.get(sessionID);
      // Some models take only one system message.
      if (session?.briefing) system.push([system.pop(), session.briefing].join("\n\n"));
    },

    async "shell.env"({ sessionID }, { env }) {
      if (!sessionID) return;
      const { root } = await find(sessionID);
      env.RATCHET_SESSION_ID = env.RATCHET_EXPORTED_ID = root.boardId ?? root.id;
      // These describe this session, and not one that is started from its shell.
      env.RATCHET_SESSION_MODE = env.RATCHET_LAUNCHED_BY = "";
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const session = await find(sessionID);
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args };
      const { deny } = await send("PreToolUse", session, call);
      if (deny) throw new Error(deny);
      session.calls.push({ tool_name: tool, tool_input: { command: args?.command } });
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (!result) return;
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args };
      const { context } = await send("PostToolUse", await find(sessionID), call);
      if (!context) return;
      // An MCP tool's result is a list of parts.
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: context });
      else result.output += `\n\n${context}`;
    },
  };
};
