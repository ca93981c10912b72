/** A stored profile, as a person on the site sees it. */
import { tally } from './visitor.ts';

/** Loads the profile "Us", of A and B, from a file. */
export async function loadUs(person) {
  await person.openFile('profile', 'Us.txt', 'A 0 0 0 0\nB 0 0 0 0');
  await person.sees('Loaded the profile “Us”');
  return person;
}

export const storedScores = async (person) =>
  Object.fromEntries((await person.stored('profiles')).map((profile) => [profile.name, tally(profile)]));

export const heading = (person) => person.page.locator('#profile-title').textContent();
