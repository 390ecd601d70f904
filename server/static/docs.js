// Sets out /openapi.json for reading.

/** @param {string} tag @param {(Node | string)[]} children */
function element(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A schema's type in a few words, with links to the schemas that it names.
 * @param {any} schema
 * @returns {(Node | string)[]}
 */
function typeOf(schema) {
  const joined = (/** @type {any[]} */ parts, /** @type {string} */ between) =>
    parts.flatMap((part) => [between, ...typeOf(part)]).slice(1);
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    return [element("a", [name], { href: `#${name}` })];
  }
  if ("const" in schema || schema.enum) return [(schema.enum ?? [schema.const]).map(JSON.stringify).join(" | ")];
  if (schema.anyOf || schema.oneOf) return joined(schema.anyOf ?? schema.oneOf, " | ");
  if (schema.prefixItems) return ["[", ...joined(schema.prefixItems, ", "), "]"];
  if (schema.items) return ["list of ", ...typeOf(schema.items)];
  return [schema.type ?? "any"];
}

/** @param {string} name @param {(Node | string)[]} type */
function row(name, type, description = "") {
  return element("tr", [element("td", [name]), element("td", type), element("td", [description])]);
}

/** @param {Record<string, any>} content */
function contentOf(content = {}) {
  return Object.entries(content).flatMap(([media, { schema }]) => (schema ? [...typeOf(schema), ` as ${media}`] : `${media} `));
}

/** @param {string} title @param {Node[]} rows */
function section(title, rows, description = "") {
  return element("section", [element("h3", [title]), element("p", [description]), element("table", rows)], { id: title });
}

/** @param {string} title @param {any} route */
function routeSection(title, { parameters = [], requestBody, responses, description }) {
  return section(title, [
    ...parameters.map((/** @type {any} */ one) => row(`${one.name} (${one.in})`, typeOf(one.schema), one.description)),
    ...(requestBody ? [row("body", contentOf(requestBody.content))] : []),
    ...Object.entries(responses).map(([status, reply]) => row(`→ ${status}`, contentOf(reply.content), reply.description)),
  ], description);
}

/** @param {string} title @param {any} schema */
function schemaSection(title, schema) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) =>
    row(schema.required?.includes(name) ? name : `${name}?`, typeOf(field), field.description));
  return section(title, fields.length ? fields : [row("is", typeOf(schema))], schema.description);
}

/** @param {{paths: object, components: {schemas: object}}} description */
function setOut({ paths, components }) {
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, route] of Object.entries(methods)) {
      document.getElementById("routes")?.append(routeSection(`${method.toUpperCase()} ${path}`, route));
    }
  }
  for (const [name, schema] of Object.entries(components.schemas)) {
    document.getElementById("schemas")?.append(schemaSection(name, schema));
  }
}

fetch("/openapi.json").then((reply) => reply.json()).then(setOut);
