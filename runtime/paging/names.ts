// The names that APIs commonly use for paging. The compiler looks for them in a contract, and the host in a reply.

/** Names are compared in lower case, with no punctuation. */
export const fold = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** Earlier ones win. */
const names = (text: string): string[] => text.split(/\s+/);

export const PARAMETERS = {
  size: names(`perpage pagesize limit maxresults size count pagelimit maxitems maxrecords maxpagesize itemsperpage
    pagelen top take max porpagina itensporpagina paginacaoitensporpagina limite`),
  page: names('page pagenumber pagenum pageno pageindex pagina paginaatual paginacaopaginaatual'),
  offset: names('offset pageoffset skip startat startindex firstresult start from first'),
  cursor: names(`cursor pagetoken nexttoken nextpagetoken continuationtoken continuation xmscontinuation paginationtoken
    pagecursor startcursor nextcursor skiptoken pageinfo bookmark marker continue exclusivestartkey pageafter after`),
  lastItem: names('startingafter afterid sinceid after'),
};

export const FIELDS = {
  items: names(`data results items entries records values value content elements list rows objects resultados itens
    dados`),
  envelope: names(`meta metadata pagination paging pageinfo page responsemetadata links cursors cursor paginacao
    parametros pages next nextpage`),
  /** Objects that hold the list, with or without what is said of it. */
  wrapper: names('embedded data result results response payload hits d'),
  total: names('totalcount totalitems totalentries totalresults totalelements totalrecords totalsize'),
  totalPages: names('totalpages pagecount pages lastpage quantidadedepaginas totalpaginas'),
  /** The number of the page at hand. */
  page: names('page pagenumber currentpage number pageindex paginaatual pagina'),
  more: names('hasmore hasnext hasnextpage hasmorepages hasmoreitems more moreresults istruncated'),
  last: names('last islast islastpage lastpage endofstream'),
  /** The API gave up before it had found every item. */
  incomplete: names('incompleteresults incompletesearch timedout'),
  cursor: names(`nextcursor nextpagetoken nexttoken nextmarker nextpagecursor nextcontinuationtoken continuationtoken
    xmscontinuationtoken xmscontinuation xnextcursor xnextpagetoken endcursor aftercursor continue lastevaluatedkey`),
  link: names(`next nexturl nexturi nextlink odatanextlink nextpageurl nextpageuri nextpagelink nextrecordsurl nexthref
    nextpage`),
};

/** Any parameter that may page a list or cap it, whether or not we know how to use it. */
export const MAY_PAGE =
  /pag[ei]|limit|offset|cursor|marker|skip|continu|next|^max|(since|from|after|before|last|start)(id|at|index|key|row)$|^(p|pg|n|num|top|take|rows|size|count|first|last|after|before|batch(size)?|chunk|bookmark)$/;
