// Keys and clicks that come while a command is under way wait their turn, so none is lost and none lands early.

import { toast } from "../parts.js";

const waiting = [];
let isBlocked = false;

export const mustWait = () => isBlocked;

/** `typed` is the text that the step stands for, if any. */
export function inTurn(step, typed = "") {
  if (isBlocked) waiting.push({ step, typed });
  else step();
}

/** Call it in turn. */
export async function blocking(task) {
  isBlocked = true;
  try {
    await task();
  } catch (error) {
    toast(error.message, { failed: true });
  } finally {
    isBlocked = false;
    while (!isBlocked && waiting.length) waiting.shift().step();
  }
}

/** What waits was meant for a page that has not come about. Gives the text that was typed. */
export const dropWaiting = () =>
  waiting
    .splice(0)
    .map(({ typed }) => typed)
    .join("")
    .trim();
