// The core sends long lists as JSON text, which crosses between workers far faster.

export type Json<T> = string & { readonly holds: T };

export function parsed<T>(text: Json<T>): T {
  return JSON.parse(text);
}
