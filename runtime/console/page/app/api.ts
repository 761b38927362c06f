import type { components, paths } from "#openapi";

import { address, type Query } from "./address";
import { setServerTime } from "./now";
import { Observable, stored } from "./observable";

export type Schemas = components["schemas"];

type Method = "get" | "post";
type JsonOf<Message> = Message extends { content: { "application/json": infer T } } ? T : never;

type PathWith<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

export type GetPath = PathWith<"get">;
export type PostPath = PathWith<"post">;

export type Answer<P extends keyof paths, M extends Method = "get"> = paths[P][M] extends {
  responses: { 200: infer Message };
}
  ? JsonOf<Message>
  : never;

export type Body<P extends PostPath> = paths[P]["post"] extends { requestBody?: infer Message }
  ? JsonOf<Message>
  : never;

export type Request<P extends keyof paths, M extends Method = "get"> = paths[P][M] extends {
  parameters: infer Given extends { path?: unknown; query?: unknown };
}
  ? Pick<Given, "path" | "query"> & { signal?: AbortSignal }
  : never;

/** The status is 0 if no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly body?: unknown,
  ) {
    super(message);
  }

  /** The same request may succeed soon. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status > 501;
  }
}

export const token = stored<string>("token", "");

/** The server has answered 401 since the token last changed. */
export const isRefused = new Observable(false);
token.subscribe(() => (isRefused.value = false));

export function urlOf(template: string, request: { path?: unknown; query?: unknown }): string {
  const values = request.path as Record<string, string>;
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(values[name] ?? ""),
  );
  return address(`/api/v1${path}`, request.query as Query | undefined);
}

function unreachable(): ApiError {
  return new ApiError(0, "unreachable", "The console does not answer.");
}

async function errorOf(response: Response): Promise<ApiError> {
  // A proxy's own errors are not JSON.
  const body = (await response.json().catch(() => null)) as Partial<Schemas["Error"]> | null;
  const { code = "unknown", message = `The server answered with status ${response.status}.` } =
    body?.error ?? {};

  return new ApiError(response.status, code, message, body);
}

/** Whatever goes wrong with a request becomes an ApiError. */
export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : unreachable();
}

/** Gives an answer whose status is 2xx or 304, or throws. */
export async function send(url: string, options: RequestInit = {}): Promise<Response> {
  const sentToken = token.value;
  const headers = {
    ...(sentToken && { Authorization: `Bearer ${sentToken}` }),
    ...options.headers,
  };

  const response = await fetch(url, {
    ...options,
    headers,
    cache: "no-store",
    redirect: "manual",
  }).catch((error: unknown) => {
    throw options.signal?.aborted ? error : unreachable();
  });
  setServerTime(response.headers.get("Date"));

  // The console itself never redirects.
  if (response.type === "opaqueredirect") {
    throw new ApiError(302, "redirected", "The proxy wants you to sign in again.");
  }
  if (response.status === 401 && sentToken === token.value) {
    isRefused.value = true;
  }
  if (!response.ok && response.status !== 304) {
    throw await errorOf(response);
  }
  return response;
}

export async function get<P extends GetPath>(path: P, request: Request<P>): Promise<Answer<P>> {
  const response = await send(urlOf(path, request), { signal: request.signal });
  return (await response.json()) as Answer<P>;
}

export async function post<P extends PostPath>(
  path: P,
  request: Request<P, "post"> & { body?: Body<P> },
): Promise<Answer<P, "post">> {
  const response = await send(urlOf(path, request), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request.body ?? {}),
    signal: request.signal,
  });
  return (await response.json()) as Answer<P, "post">;
}

export function saveFile(content: Blob, fileName: string): void {
  const link = document.createElement("a");

  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Saves an answer as a file. A plain link could not carry the token. */
export async function download<P extends GetPath>(
  path: P,
  request: Request<P>,
  fileName: string,
): Promise<void> {
  const response = await send(urlOf(path, request), { signal: request.signal });
  saveFile(await response.blob(), fileName);
}
