import { MESSAGES } from '../../i18n/index.js';
import { text } from '../arguments.js';
import { builtinTool, type Services, type Tool } from '../tool.js';

export const scriptTool = ({ api, operations, scripts }: Services): Tool =>
  builtinTool(api, {
    name: `${api.name}_script`,
    description: MESSAGES[api.language].scripts.scriptTool(api.name, operations.readOnly),
    input: { code: text },
    run: async ({ code }, context) => (await scripts()).run(code, context),
  });
