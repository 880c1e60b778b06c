import { atan2, cos, sin } from "../../core/math.js";

const DEGREE = Math.PI / 180;

/** Returns sin(`degrees` + 90° × `rightAngles`), exactly at every multiple of 90°. */
function computeShiftedSine(degrees: number, rightAngles: number): number {
  const reducedDegrees = Math.abs(degrees) > 360 ? degrees % 360 : degrees;
  const nearestRightAngle = Math.round(reducedDegrees / 90);
  const remainder = (reducedDegrees - 90 * nearestRightAngle) * DEGREE;
  const quadrant = nearestRightAngle + rightAngles;
  return (1 - (quadrant & 2)) * (quadrant & 1 ? cos(remainder) : sin(remainder));
}

export const sinDegrees = (degrees: number): number => computeShiftedSine(degrees, 0);
export const cosDegrees = (degrees: number): number => computeShiftedSine(degrees, 1);

/** The direction of (dx, dy) in degrees anticlockwise from +x, from 0 to 360. */
export function computeHeading(dx: number, dy: number): number {
  const degrees = atan2(dy, dx) / DEGREE;
  return degrees < 0 ? degrees + 360 : degrees;
}

export const norm = (dx: number, dy: number): number => Math.sqrt(dx * dx + dy * dy);
