// Talking to the server. Addresses are relative, so the dashboard also works under a proxy's path.

export function queryOf(values) {
  return String(new URLSearchParams(Object.entries(values).filter(([, value]) => value != null && value !== "")));
}

export const address = (name, values = {}) => `api/${name}?${queryOf(values)}`;
export const get = async (name, values) => (await request(address(name, values))).json();

export async function post(name, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await request(address(name), options)).json();
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The dashboard's server does not answer. Is pdflake dashboard still running?");
  });
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: `The server failed (${response.status}); see its log.` }));
  throw Object.assign(new Error(error), { status: response.status });
}
