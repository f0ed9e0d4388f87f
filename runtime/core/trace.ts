// OpenTelemetry spans, and W3C trace context from the caller to the API. The context is passed on even where no SDK
// records spans, and a call that nobody traces pays nothing for it.
import { AsyncLocalStorage } from 'node:async_hooks';
import {
  type Context,
  context,
  createTraceState,
  isSpanContextValid,
  type Span,
  type SpanOptions,
  trace,
} from '@opentelemetry/api';

export interface TraceHeaders {
  traceparent?: unknown;
  tracestate?: unknown;
}

const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;

const tracer = trace.getTracer('opuntia');
const current = new AsyncLocalStorage<Context>();

function parentIn({ traceparent, tracestate }: TraceHeaders = {}): Context {
  const active = current.getStore() ?? context.active();
  const [, traceId, spanId, flags = ''] = (typeof traceparent === 'string' && TRACEPARENT.exec(traceparent)) || [];
  if (!traceId || !spanId) return active;
  const traceState = typeof tracestate === 'string' ? createTraceState(tracestate) : undefined;
  const remote = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), traceState, isRemote: true };
  return isSpanContextValid(remote) ? trace.setSpanContext(active, remote) : active;
}

/** Attributes hold names, ids and states: never a credential, an argument or a body. */
export function inSpan<T>(
  name: string,
  options: SpanOptions & { from?: TraceHeaders },
  work: (span: Span) => Promise<T>,
): Promise<T> {
  const parent = parentIn(options.from);
  const span = tracer.startSpan(name, options, parent);
  if (!isSpanContextValid(span.spanContext())) return work(span);
  const within = trace.setSpan(parent, span);
  return current.run(within, () => context.with(within, () => work(span))).finally(() => span.end());
}

/** What a request adds to be part of the present trace. */
export function traceHeaders(): Record<string, string> {
  const active = current.getStore();
  const span = active && trace.getSpanContext(active);
  if (!span) return {};
  const traceparent = `00-${span.traceId}-${span.spanId}-${span.traceFlags.toString(16).padStart(2, '0')}`;
  const tracestate = span.traceState?.serialize();
  return tracestate ? { traceparent, tracestate } : { traceparent };
}
