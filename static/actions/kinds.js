/** @typedef {{ name: string, label: string, value: string | number | boolean, type?: string, hint?: string, required?: boolean }} Field */
/** @typedef {{ title: string, fields: Field[], summary: (action: any) => string }} Kind */

const host = { name: "host", label: "Host", value: "127.0.0.1", required: true };
const port = (/** @type {number} */ value) => ({ name: "port", label: "Port", value, type: "number", required: true });

/** @type {Record<string, Kind>} How each kind of action is filled in and shown. */
export const KINDS = {
  keys: {
    title: "Press a key",
    fields: [{ name: "keys", label: "Key", value: "", hint: "right, page_down, b, ctrl+shift+f5", required: true }],
    summary: ({ keys }) => `presses ${keys}`,
  },
  osc: {
    title: "Send an OSC message",
    fields: [
      host,
      port(9000),
      { name: "address", label: "Address", value: "/handspot", required: true },
      { name: "arguments", label: "Arguments", value: "{gesture} {score}", hint: '1 0.5 "some text"' },
    ],
    summary: (action) => `sends OSC ${action.address} to ${action.host}:${action.port}`,
  },
  mqtt: {
    title: "Publish an MQTT message",
    fields: [
      host,
      port(1883),
      { name: "topic", label: "Topic", value: "handspot", required: true },
      { name: "payload", label: "Payload", value: "", hint: "the event, as JSON" },
      { name: "username", label: "User name", value: "" },
      { name: "password", label: "Password", value: "", type: "password" },
      {
        name: "authority",
        label: "Certificate to trust",
        value: "",
        type: "textarea",
        hint: "PEM, if it is self-signed",
      },
      { name: "tls", label: "Use TLS", value: false, type: "checkbox" },
    ],
    summary: (action) => `publishes ${action.topic} at ${action.host}:${action.port}`,
  },
  wake: {
    title: "Wake: arm the actions for a while",
    fields: [{ name: "seconds", label: "Seconds", value: 10, type: "number", required: true }],
    summary: ({ seconds }) => `arms the actions for ${seconds} s`,
  },
};
