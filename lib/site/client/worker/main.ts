import "../shared/zod-config.js";
import { expose } from "comlink";
import { JOBS } from "./jobs.js";

expose(JOBS);
