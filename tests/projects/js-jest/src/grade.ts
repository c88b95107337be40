export const BEST: string = "A";

export function passes(points: number): boolean {
  return points >= 50;
}
