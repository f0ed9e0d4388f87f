import type { Language } from '../core/declaration/api.js';

/** A refusal's `message` and `next_step`. */
type Sentences = [message: string, nextStep: string];

const en = {
  scriptTool: (api: string, readOnly = false): string =>
    'Runs JavaScript over any number of records and returns a small answer: totals, rankings, duplicates, exports, ' +
    'bulk changes. It sends no write. `code` is the body of an async function; ' +
    `${api}_search_api gives each signature.\n` +
    "let sum = new Decimal(0); for await (const x of api.<tool>.all({ query: { status: 'paid' } })) " +
    'sum = sum.plus(x.amount); return sum.toFixed(2);\n' +
    '`await api.<tool>({ id, query })` makes one read; `.all` walks every page. Use Decimal (big.js: plus, times, ' +
    "round, cmp) for money. `day(time)` gives YYYY-MM-DD in the account's time zone. " +
    (readOnly ? '' : '`plan.add(tool, { id, body })` proposes a write, for mcp_plan. ') +
    "`save('name.csv', rows)` makes a file for the user. No network or timers.",
  limits: (limits: Record<string, number>) => ({
    codeLength: `The script is longer than ${limits.codeLength} characters.`,
    cpuSeconds: `The script computed for over ${limits.cpuSeconds} seconds, the limit of CPU time.`,
    minutes: `The script ran for over ${limits.minutes} minutes. Filter the listing, or split it by date.`,
    memoryBytes: 'The script ran out of memory (256 MiB). Keep only the fields that you need of each item.',
    requests: `The script passed the limit of ${limits.requests} requests. Filter the listing, or split it by date.`,
    openListings: `The script has over ${limits.openListings} listings open at once.`,
    planWrites: `A plan has at most ${limits.planWrites} writes.`,
    argumentBytes: 'The arguments and the result of the script pass the limit of 32 MiB.',
    resultBytes: `The result is larger than the limit of ${limits.resultBytes} bytes. Return a summary, and save() the rows.`,
    files: `A script saves at most ${limits.files} files.`,
    fileBytes: 'The saved rows pass the limit of 64 MiB. Save fewer fields, or split them by date.',
  }),
  faults: {
    notAwaited: 'The script ended before its reads did. Add the missing `await`, and use `for await` with `.all`.',
    neverEnds: 'The script waits for a promise that nothing can settle. There are no timers.',
    notANumber: 'A value is NaN or infinite. A field may be null or text: check it, and add with Decimal.',
    decimalOperator: 'A Decimal was used with + or ==. Use .plus(), .eq(), or .toFixed(2) for text.',
  },
  fileName: (name: string): string =>
    `"${name}" cannot be saved. Give each file its own plain name, with no folder, that ends in .csv or .jsonl.`,
  fileRows: (name: string): string => `The rows of "${name}" must be an array.`,
  notAnObject: (tool: string): string => `The arguments of ${tool} must be one object, such as { id, query }.`,
  atLine: (line: number, message: string): string => `Line ${line}: ${message}`,
  didYouMean: (name: string): string => `Did you mean \`${name}\`?`,
  noField: (tool: string, path: string): string => `No record from ${tool} has \`${path}\`, nor does the contract.`,
  fieldsAre: (names: string): string => `The fields are: ${names}.`,
  optionalField: (key: string): string => `For a field that may not exist, test \`'${key}' in record\`.`,
  plainCode: 'A script is plain JavaScript, with no types or imports.',
  decimalMethods: (names: string): string => `A Decimal has: ${names}.`,
  inexact: 'A number in the result looks like a floating-point sum. For money, add with Decimal.',
  noOutside: 'A script has no network, files or timers: only api, plan, save, Decimal and day.',
  mend: 'Nothing was written or saved. Correct the script and run it again.',
  noResult: 'The script gave no result, and nothing was written or saved.',
  onePage: (tool: string): string => `${tool} has pages that were not read. For a total, use api.${tool}.all.`,
  planned: 'Nothing was sent. Show the user the plan, then call mcp_plan with this planId and confirm: true.',
  returnedNothing: 'The script returned nothing. `code` is the body of a function: end it with `return`.',
  progress: (requests: number): string => `${requests} requests so far`,
  running: 'The script is still at work. Call mcp_operation with this operationId and wait_seconds.',
  tooMany: ['Too many scripts are waiting to run.', 'Wait for one to end, and run this one again.'] as Sentences,
  cancelled: ['The script was stopped before its end.', 'It changed nothing. Run it again.'] as Sentences,
  noSuchScript: [
    'This server has no such script. A result is kept for an hour, by the process that ran it.',
    'A script changes nothing, so run it again.',
  ] as Sentences,
  fault: (eventId: string): Sentences => [
    `The script met an unexpected error of the server's. The log has it as event ${eventId}.`,
    'It changed nothing. Give the event id to the operator.',
  ],
  fileGone: { title: 'File not found', text: 'A file is kept for seven days, for the account that asked for it.' },
};

export type Messages = typeof en;

const ptBR: Messages = {
  scriptTool: (api, readOnly = false) =>
    'Executa JavaScript sobre quantos registros houver e devolve uma resposta pequena: totais, rankings, duplicatas, ' +
    'planilhas, alterações em lote. Não altera nada. `code` é o corpo de uma função async; ' +
    `${api}_search_api dá cada assinatura.\n` +
    "let soma = new Decimal(0); for await (const x of api.<tool>.all({ query: { status: 'paid' } })) " +
    'soma = soma.plus(x.amount); return soma.toFixed(2);\n' +
    '`await api.<tool>({ id, query })` faz uma leitura; `.all` percorre todas as páginas. Use Decimal (big.js: plus, ' +
    'times, round, cmp) para dinheiro. `day(data)` dá AAAA-MM-DD no fuso da conta. ' +
    (readOnly ? '' : '`plan.add(tool, { id, body })` propõe uma alteração, para mcp_plan. ') +
    "`save('nome.csv', linhas)` gera um arquivo para o usuário. Sem rede nem timers.",
  limits: (limits) => ({
    codeLength: `O script tem mais de ${limits.codeLength} caracteres.`,
    cpuSeconds: `O script calculou por mais de ${limits.cpuSeconds} segundos, o limite de CPU.`,
    minutes: `O script rodou por mais de ${limits.minutes} minutos. Filtre a listagem ou divida-a por data.`,
    memoryBytes: 'O script esgotou a memória (256 MiB). Guarde só os campos necessários de cada item.',
    requests: `O script passou do limite de ${limits.requests} requisições. Filtre a listagem ou divida-a por data.`,
    openListings: `O script tem mais de ${limits.openListings} listagens abertas ao mesmo tempo.`,
    planWrites: `Um plano tem no máximo ${limits.planWrites} alterações.`,
    argumentBytes: 'Os argumentos e o resultado do script passam do limite de 32 MiB.',
    resultBytes: `O resultado passa do limite de ${limits.resultBytes} bytes. Devolva um resumo e use save() para as linhas.`,
    files: `Um script salva no máximo ${limits.files} arquivos.`,
    fileBytes: 'As linhas salvas passam do limite de 64 MiB. Salve menos campos ou divida-as por data.',
  }),
  faults: {
    notAwaited: 'O script terminou antes das suas leituras. Falta um `await`; com `.all`, use `for await`.',
    neverEnds: 'O script espera uma promise que nada pode resolver. Não há timers.',
    notANumber: 'Um valor é NaN ou infinito. Um campo pode ser null ou texto: confira-o e some com Decimal.',
    decimalOperator: 'Um Decimal foi usado com + ou ==. Use .plus(), .eq(), ou .toFixed(2) para obter texto.',
  },
  fileName: (name) =>
    `Não é possível salvar "${name}". Dê a cada arquivo um nome simples e único, sem pasta, terminado em .csv ou .jsonl.`,
  fileRows: (name) => `As linhas de "${name}" devem ser um array.`,
  notAnObject: (tool) => `Os argumentos de ${tool} devem ser um só objeto, como { id, query }.`,
  atLine: (line, message) => `Linha ${line}: ${message}`,
  didYouMean: (name) => `Você quis dizer \`${name}\`?`,
  noField: (tool, path) => `Nenhum registro de ${tool} tem \`${path}\`, nem o contrato.`,
  fieldsAre: (names) => `Os campos são: ${names}.`,
  optionalField: (key) => `Para um campo que pode não existir, teste \`'${key}' in registro\`.`,
  plainCode: 'Um script é JavaScript puro, sem tipos nem imports.',
  decimalMethods: (names) => `Um Decimal tem: ${names}.`,
  inexact: 'Um número do resultado parece uma soma em ponto flutuante. Para dinheiro, some com Decimal.',
  noOutside: 'Um script não tem rede, arquivos nem timers: só api, plan, save, Decimal e day.',
  mend: 'Nada foi alterado nem salvo. Corrija o script e execute-o de novo.',
  noResult: 'O script não deu resultado, e nada foi alterado nem salvo.',
  onePage: (tool) => `${tool} tem páginas que não foram lidas. Para um total, use api.${tool}.all.`,
  planned: 'Nada foi enviado. Mostre o plano ao usuário e chame mcp_plan com este planId e confirm: true.',
  returnedNothing: 'O script não devolveu nada. `code` é o corpo de uma função: termine-o com `return`.',
  progress: (requests) => `${requests} requisições até agora`,
  running: 'O script ainda está rodando. Chame mcp_operation com este operationId e wait_seconds.',
  tooMany: ['Há scripts demais esperando a vez.', 'Espere um deles terminar e execute este de novo.'],
  cancelled: ['O script foi interrompido antes do fim.', 'Ele não alterou nada. Execute-o de novo.'],
  noSuchScript: [
    'Este servidor não tem esse script. Um resultado fica guardado por uma hora, no processo que o executou.',
    'Um script não altera nada, então execute-o de novo.',
  ],
  fault: (eventId) => [
    `O script encontrou um erro inesperado do servidor, registrado no log como evento ${eventId}.`,
    'Ele não alterou nada. Passe o id do evento ao operador.',
  ],
  fileGone: {
    title: 'Arquivo não encontrado',
    text: 'Um arquivo fica guardado por sete dias, para a conta que o pediu.',
  },
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
