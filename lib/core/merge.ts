/**
 * `{ ...base, ...fields }`, for code that runs once per call or trial. In Node 20, a spread that is
 * followed by new keys gives each result its own hidden class, at ten times the cost.
 */
export const mergeFields = <Base extends object, Fields extends object>(
  base: Base,
  fields: Fields,
): Base & Fields => Object.assign({}, base, fields);
