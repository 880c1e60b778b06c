// Import this before any schema. Otherwise zod probes for `eval`, which the page's content security
// policy forbids, and Firefox logs the violation as an error.
import { config } from "zod";

config({ jitless: true });
