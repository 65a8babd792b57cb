const TIMEOUT_MS = 30_000;

export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const saveToken = (token) => sessionStorage.setItem("newsvane-token", token);

export const hasToken = () => sessionStorage.getItem("newsvane-token") !== null;

export async function call(path, parameters = {}, posted = null) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const headers = { "Content-Type": "application/json" };
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem("newsvane-token")}`;
  const options = posted ? { method: "POST", body: JSON.stringify(posted) } : {};
  let response, answer;
  try {
    response = await fetch(`api/${path}?${query}`, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    answer = await response.json();
  } catch {
    throw new Failure("the worker does not answer", 0);
  }
  if (!response.ok) throw new Failure(answer.error, response.status);
  return answer;
}
