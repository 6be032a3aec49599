// A packed recording back into values (packing.py is the other half).

const ARRAYS = {
  uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float32: Float32Array, float64: Float64Array,
};

class Steps {
  constructor(at, values) {
    Object.assign(this, { at, values });
  }

  pick({ step }) {
    return this.values[this.at.findLastIndex((from) => from <= step)] ?? null;
  }
}

class Cases {
  constructor(name, values, otherwise) {
    Object.assign(this, { name, values: new Map(Object.entries(values)), otherwise });
  }

  pick({ switches }) {
    const value = switches[this.name];
    return this.values.has(value) ? this.values.get(value) : this.otherwise;
  }
}

// What a value is at this step, with these switches.
function resolve(value, state) {
  while (value instanceof Steps || value instanceof Cases) value = value.pick(state);
  return value ?? null;
}

function resolveFields(value, state) {
  return mapValues(resolve(value, state) ?? {}, (field) => resolve(field, state));
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

function sameFields(a, b) {
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => a[key] === b[key]);
}

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

function unpack(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(unpack);
  switch (value.$) {
    case "bytes": {
      const numbers = new ARRAYS[value.type](fromBase64(value.data).buffer);
      if (!value.shape) return numbers;
      const { ndarray } = Bokeh.require("core/util/ndarray");
      return ndarray(numbers, { dtype: value.type, shape: value.shape });
    }
    case "words":
      return Array.from(unpack(value.codes), (code) => value.words[code]);
    case "steps": {
      const distinct = unpack(value.of);
      return new Steps(value.at, value.which.map((place) => distinct[place]));
    }
    case "cases":
      return new Cases(value.switch, unpack(value.of), unpack(value.default));
    default:
      return mapValues(value, unpack);
  }
}

const isColumn = (value) => Array.isArray(value) || ArrayBuffer.isView(value);
