// The project that the page belongs to, and word of other people's changes.
const POLL_MS = 2000;
const { dataset } = document.getElementById("project");

export const project = { address: dataset.address, revision: Number(dataset.revision) };

export function request(address, { key, ...options } = {}) {
  return fetch(address, { headers: requestHeaders(key), cache: "no-store", ...options });
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function watch(onChange, isStale = () => false) {
  async function poll() {
    try {
      const response = document.hidden ? null : await request(`${project.address}edit/revision/`);
      if (response?.ok && ((await response.json()).revision !== project.revision || isStale())) await onChange();
    } catch {
      // The server is out of reach; the next poll tries again.
    }
    setTimeout(poll, POLL_MS);
  }
  setTimeout(poll, POLL_MS);
}
