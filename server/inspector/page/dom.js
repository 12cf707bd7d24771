// Builds and updates elements. Text only ever becomes text nodes, so no name can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new Error(`the page has no ${type.name} called ${id}`);
  }
  return element;
}

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) {
      element.append(child);
    }
  }
  return element;
}

/**
 * @param {string} tag with any classes after dots: "span.tag.acted"
 * @param {Child[]} children
 * @param {Record<string, string | number>} attributes
 */
export function html(tag, children = [], attributes = {}) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  return filled(element, attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames().filter((each) => !fresh.hasAttribute(each))) {
    old.removeAttribute(name);
  }
  for (const { name, value } of Array.from(fresh.attributes)) {
    if (old.getAttribute(name) !== value) {
      old.setAttribute(name, value);
    }
  }
}

/**
 * Changes only what differs, so that focus, a selection of text and a click in progress survive.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function update(parent, children) {
  const wanted = Array.from(html("div", children).childNodes);
  wanted.forEach((fresh, place) => {
    const old = parent.childNodes[place];
    if (!old) {
      parent.append(fresh);
    } else if (old instanceof Element && fresh instanceof Element && old.tagName === fresh.tagName) {
      copyAttributes(old, fresh);
      update(old, Array.from(fresh.childNodes));
    } else if (!old.isEqualNode(fresh)) {
      old.replaceWith(fresh);
    }
  });
  while (parent.childNodes.length > wanted.length) {
    parent.childNodes[wanted.length].remove();
  }
}

/**
 * The value of a data attribute on the event's target, or on what holds that.
 * @param {Event} event
 * @param {string} name without "data-"
 */
export function dataAt(event, name) {
  const holder = event.target instanceof Element ? event.target.closest(`[data-${name}]`) : null;
  return holder ? holder.getAttribute(`data-${name}`) : null;
}

/**
 * Sizes a canvas's pixels to its place on the page, and clears it. Its units are then CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.lineCap = context.lineJoin = "round";
  return context;
}
