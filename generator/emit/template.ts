import { readFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import { packageFile } from '../../runtime/core/package-files.js';

const compiled = new Map<string, Handlebars.TemplateDelegate>();

/** Lays out `templates/<name>.hbs`. Templates escape nothing: each value is already safe in the file's own language. */
export function render(name: string, values: object): string {
  let template = compiled.get(name);
  if (!template) {
    const source = readFileSync(packageFile('templates', `${name}.hbs`), 'utf8').replaceAll('\r\n', '\n');
    template = Handlebars.compile(source, { noEscape: true, strict: true, knownHelpersOnly: true });
    compiled.set(name, template);
  }
  return template(values);
}
