// The secret, and requests that carry it. It stays in this tab's session storage, and tabs of
// this origin hand it to each other, so it is in neither a cookie nor local storage.

const otherTabs = new BroadcastChannel("ratchet");
const NO_SECRET =
  "This page needs its secret. Run `ratchet ui` in a terminal, and open the address that it prints.";
const RESTARTED =
  "`ratchet ui` was restarted, and has a new secret. Open the address that it printed, here or in " +
  "another tab. What you typed is kept.";
const USED_LINK =
  "This one-time link has been used, or has expired. Stop `ratchet ui`, and run it again in a terminal.";
const CUT_OFF =
  "Cut off from `ratchet ui`, so this may be out of date. If it has stopped, run it again. " +
  "What you typed is kept.";

let whyLocked = sessionStorage.getItem("key") ? RESTARTED : NO_SECRET;

// The server cannot be reached, or does not accept this tab's key.
export class Unreachable extends Error {}

otherTabs.onmessage = async ({ data }) => {
  const key = sessionStorage.getItem("key");
  if (data.wanted && key && key !== data.refused) {
    otherTabs.postMessage({ key });
  } else if (data.key && data.key !== key && (await isAccepted(data.key))) {
    sessionStorage.setItem("key", data.key);
  }
};

// Take the secret or the one-time ticket out of the address, if it holds one.
export async function signIn() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (!fragment.has("secret") && !fragment.has("once")) return;
  history.replaceState(null, "", location.pathname + location.search);
  const key = fragment.get("secret") ?? (await redeem(fragment.get("once")));
  if (key) sessionStorage.setItem("key", key);
}

export async function request(url, options = {}) {
  if (new URL(url, location.href).origin !== location.origin) throw new Error(`${url} is not ours.`);
  const key = sessionStorage.getItem("key");
  const response = key && (await send(url, key, options));
  if (!response || response.status === 401) {
    otherTabs.postMessage({ wanted: true, refused: key });
    throw new Unreachable(whyLocked);
  }
  whyLocked = RESTARTED;
  return response;
}

async function send(url, key, options = {}) {
  try {
    return await fetch(url, { ...options, headers: { Authorization: `Bearer ${key}` } });
  } catch {
    throw new Unreachable(CUT_OFF);
  }
}

async function isAccepted(key) {
  const response = await send("/version", key).catch(() => null);
  return response?.ok;
}

async function redeem(ticket) {
  const key = crypto.randomUUID() + crypto.randomUUID();
  const body = new URLSearchParams({ key });
  const response = await send("/redeem", ticket, { method: "POST", body }).catch(() => null);
  if (response?.ok) return key;
  whyLocked = USED_LINK;
  return null;
}
