import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { RequestMapping } from '../../runtime/core/declaration/request.js';
import type { ToolModel } from '../model.js';
import { waysToAuthenticate } from './api-changes.js';
import { changed, type Finding, members, moved, setting } from './finding.js';
import { routeOf } from './pairing.js';
import { reworded } from './prose.js';
import { gateSummary, safetyChanges } from './safety-changes.js';

interface Version {
  api: ApiSettings;
  tool: ToolModel;
}

function requestChanges(before: Version, after: Version): Finding[] {
  const [old, now] = [before.tool.request, after.tool.request];
  const isRead = after.tool.safety.risk === 'read';
  const otherFacts = ({ method, path, server, encodings, body, accept, security, ...rest }: RequestMapping): object =>
    rest;
  const ways = ({ api, tool }: Version): string[] => waysToAuthenticate(api, tool.request.security ?? api.security);
  const keptEncodings = (['path', 'query', 'headers', 'cookies'] as const).flatMap((location) => {
    const [was, is] = [before, after].map(({ tool }) => tool.input.properties?.[location]?.properties ?? {});
    return Object.keys(was)
      .filter((name) => Object.hasOwn(is, name))
      .flatMap((name) =>
        changed('request-changed', old.encodings?.[location]?.[name], now.encodings?.[location]?.[name], name),
      );
  });
  return [
    ...changed(isRead ? 'request-changed' : 'write-moved', routeOf(old), routeOf(now)).map((finding) =>
      isRead ? finding : { ...finding, detail: `${finding.detail} (${gateSummary(after.tool.safety)})` },
    ),
    ...changed('request-changed', otherFacts(old), otherFacts(now)),
    ...(old.body && now.body ? changed('request-changed', old.body.mediaType, now.body.mediaType, 'body') : []),
    ...changed('request-changed', old.accept, now.accept, 'Accept'),
    ...keptEncodings,
    ...changed('host-changed', old.server, now.server),
    // A change to the API's own authentication is reported once, for the API.
    ...(old.security || now.security ? members(['auth-removed', 'auth-added'], ways(before), ways(after)) : []),
  ];
}

/** What changed in one tool, apart from its schemas. */
export function toolChanges(before: Version, after: Version): Finding[] {
  const [old, now] = [before.tool, after.tool];
  // Callers do not feel the largest page size.
  const pagingOf = ({ reply }: ToolModel): object | undefined =>
    reply?.paging && { ...reply.paging, maxSize: undefined };
  const prose = ({ summary, description }: ToolModel): string => `${summary} ${description ?? ''}`;
  return [
    ...changed('tool-renamed', old.name, now.name),
    ...changed('operation-renamed', old.operationId, now.operationId),
    ...changed('tool-regrouped', old.group, now.group),
    ...moved(['tool-restored', 'tool-deprecated'], Number(!!old.deprecated), Number(!!now.deprecated)),
    ...safetyChanges(old, now),
    ...requestChanges(before, after),
    ...setting(['paging-removed', 'paging-added', 'paging-changed'], pagingOf(old), pagingOf(now)),
    ...changed('errors-changed', { ...old.reply, paging: null }, { ...now.reply, paging: null }),
    ...reworded('tool-reworded', prose(old), prose(now)),
  ];
}
