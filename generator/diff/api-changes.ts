import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { Security } from '../../runtime/core/declaration/request.js';
import type { ApiModel } from '../model.js';
import { changed, type Finding, members, moved, shown } from './finding.js';
import { reworded } from './prose.js';

/** Each way to authenticate, by what it sends: the name of a scheme is nothing that a user feels. */
export const waysToAuthenticate = ({ authSchemes }: ApiSettings, security: Security): string[] =>
  (security.length > 0 ? security : [[]]).map(
    (schemes) =>
      schemes
        .map((name) => shown(authSchemes[name]))
        .sort()
        .join(' + ') || 'no credential',
  );

function environmentChanges(before: ApiSettings['environments'], after: ApiSettings['environments']): Finding[] {
  const kept = Object.entries(before).flatMap(([name, old]) => {
    const now = after[name];
    if (!now) return [];
    return [
      ...changed('host-changed', old.baseUrl, now.baseUrl, name),
      ...moved(['warning-removed', 'warning-added'], Number(old.production), Number(now.production), name),
    ];
  });
  return [...kept, ...members(['environment-removed', 'environment-added'], Object.keys(before), Object.keys(after))];
}

function guideChanges(before: ApiModel, after: ApiModel): Finding[] {
  const topics = new Set([...before.guides, ...after.guides].map(({ topic }) => topic));
  const textOf = ({ guides }: ApiModel, topic: string): string | undefined =>
    guides.find((guide) => guide.topic === topic)?.text;
  return [
    ...reworded('guide-reworded', before.api.instructions, after.api.instructions, 'instructions'),
    ...[...topics].flatMap((topic) => reworded('guide-reworded', textOf(before, topic), textOf(after, topic), topic)),
  ];
}

/** Fixed headers, the time zone, and whatever else has no rule of its own. */
function otherSettings(api: ApiSettings): object {
  const { name, title, version, language, instructions, environments, errors, ...rest } = api;
  const { authSchemes, contractScopes, security, ...others } = rest;
  return others;
}

/** What changed for every tool at once. */
export function apiChanges(before: ApiModel, after: ApiModel): Finding[] {
  const [old, now] = [before.api, after.api];
  return [
    ...changed('api-renamed', old.name, now.name, 'name'),
    ...changed('api-renamed', old.language, now.language, 'language'),
    ...changed('errors-changed', old.errors, now.errors),
    ...changed('connection-changed', otherSettings(old), otherSettings(now)),
    ...environmentChanges(old.environments, now.environments),
    ...members(
      ['auth-removed', 'auth-added'],
      waysToAuthenticate(old, old.security),
      waysToAuthenticate(now, now.security),
    ),
    ...guideChanges(before, after),
  ];
}
