/**
 * Calls the API: a GET, or else `method` when there is a body. A refusal is thrown, with the server's message.
 * @param {string} path
 * @param {FormData | object} [body]
 */
export async function call(path, body, method = "POST") {
  const sending = body instanceof FormData
    ? { method, body }
    : { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/api/v1${path}`, body ? sending : {}).catch(() => {
    throw new Error("tapeless is not answering. Is `tapeless serve` still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ message: `The server failed, with status ${response.status}.` }));
  throw new Error(problem.message);
}
