import { expect, onTestFinished, test } from 'vitest';
import { emptyProfile } from '../../core/profile.ts';
import { useApi } from '../support/api.ts';
import { deviceFor } from '../support/devices.ts';

const api = useApi();

test('a game that ends just before the device hears that its match was deleted still counts in the profile', async () => {
  const ada = api.visitor();
  const phone = deviceFor(api, ada.key);
  const session = phone.openTab();
  onTestFinished(session.close);
  session.loadProfile(session.store({ list: 'profiles', name: 'Us', content: emptyProfile() }));
  const id = session.start({});
  await session.settle();
  await ada.delete(`/matches/${id}`);

  // The winning move is made while the request with the first four moves is under way.
  phone.fault = () => {
    phone.fault = () => undefined;
    session.play(id, [3]);
  };
  session.play(id, [1, 4, 2, 5]);
  await session.settle();

  const [{ profile }] = await ada.all('/profiles');
  expect([profile[0].wins, session.match(id)]).toEqual([1, null]);
});
