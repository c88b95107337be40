export const SCALE = "celsius";

export function freezes(degrees) {
  return degrees <= 0;
}

export const toKelvin = (degrees) => degrees + 273;
