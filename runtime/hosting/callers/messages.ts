import type { Language } from '../../core/declaration/api.js';

interface Messages {
  missingKey: string;
  sendKey(headers: string): string;
  lacksScopes(scopes: string): string;
  askForScopes: string;
}

export const MESSAGES: Record<Language, Messages> = {
  en: {
    missingKey: 'This call needs your API key, and the request did not carry all of it.',
    sendKey: (headers) =>
      `Nothing was sent. Ask the user to check the API key that their MCP client sends in these HTTP headers: ${headers}. The discovery tools work without one.`,
    lacksScopes: (scopes) => `Your access token lacks a scope that this operation needs: ${scopes}.`,
    askForScopes: 'Nothing was sent. Ask the user to connect again and grant it. Repeating the call will not help.',
  },
  'pt-BR': {
    missingKey: 'Esta chamada exige a sua chave de API, e a requisição não a trouxe completa.',
    sendKey: (headers) =>
      `Nada foi enviado. Peça ao usuário que confira a chave de API que o cliente MCP envia nestes cabeçalhos HTTP: ${headers}. As ferramentas de descoberta funcionam sem ela.`,
    lacksScopes: (scopes) => `Falta ao seu token de acesso um escopo que esta operação exige: ${scopes}.`,
    askForScopes:
      'Nada foi enviado. Peça ao usuário que se conecte de novo e o conceda. Repetir a chamada não adianta.',
  },
};
