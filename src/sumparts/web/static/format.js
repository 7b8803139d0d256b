// Numbers and words as the pages print them.

export const fixed = (value, places = 2) => value?.toFixed(places).replace("-", "−") ?? "–";
export const whole = (value) => value?.toLocaleString("en") ?? "–";
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
